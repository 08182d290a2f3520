(assignment_expression left: (_) @given)
(update_expression argument: (_) @given)
(field_declaration declarator: (field_identifier) @given default_value: (_))
(field_initializer (field_identifier) @given)
(field_designator (_) @given)
(call_expression
  function: (field_expression argument: (_) @altered field: (_) @_method)
  (#match? @_method "^((push|pop|emplace|fetch)(_\\w+)?|insert|erase|clear|resize|assign|append|swap|reset|store)$"))
(call_expression
  function: (_) @_function
  arguments: (argument_list . (_) @altered)
  (#match? @_function "^(std::)?(mem(set|cpy|move)|strn?c(py|at)|sn?printf)$"))
(pointer_expression operator: "&" argument: (_) @lent)

(field_expression argument: (_) @holder field: (_) @part) @whole
(qualified_identifier name: (_) @part) @whole
(subscript_expression argument: (_) @holder) @whole
(call_expression
  function: (field_expression field: (_) @_picker) @holder
  (#any-of? @_picker "at" "front" "back" "top")) @whole
(pointer_expression operator: "*" argument: (_) @holder) @whole
(parenthesized_expression (_) @part) @whole

(field_declaration declarator: [(field_identifier) @ordered (_ declarator: (field_identifier) @ordered)])
(compound_literal_expression type: (_) @made value: (_) @values)
(declaration
  type: [(type_identifier) @made (qualified_identifier) @made (struct_specifier name: (_) @made)]
  declarator: (init_declarator value: (initializer_list) @values))
(initializer_pair) @named
