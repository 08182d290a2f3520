(assignment_expression left: (_) @given)
(compound_assignment_expr left: (_) @given)
(field_initializer field: (_) @given)
(shorthand_field_initializer (_) @given)
(call_expression
  function: (field_expression value: (_) @altered field: (_) @_method)
  (#match? @_method "^((push|pop|sort|extend|retain|dedup|swap|fetch|get_or_insert)(_\\w+)?|insert|remove|clear|append|truncate|drain|resize|reverse|take|set|store)$"))
(call_expression
  function: (field_expression value: (_) @lent field: (_) @_method)
  (#match? @_method "^(entry|\\w+_mut)$"))
(reference_expression (mutable_specifier) value: (_) @lent)
(field_pattern "ref" (mutable_specifier) name: (_) @lent)

; A macro's arguments are only tokens.
(token_tree "." . (identifier) @given . ["=" "+=" "-=" "*=" "/=" "%=" "|=" "&=" "^=" "<<=" ">>="])
(token_tree (identifier) @given . ":")
(token_tree (mutable_specifier) . [(identifier) (self)] . "." . (identifier) @lent)

(field_expression value: (_) @holder field: (_) @part) @whole
(index_expression . (_) @holder) @whole
(unary_expression "*" (_) @holder) @whole
(tuple_expression (_) @part) @whole
(parenthesized_expression (_) @part) @whole
