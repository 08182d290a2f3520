(assignment_expression left: (_) @given)
(update_expression (_) @given)
(variable_declarator name: (_) @given value: (_))
(method_invocation
  object: (_) @altered
  name: (_) @_method
  (#match? @_method "^((add|remove|put|set|compute|poll|offer|getAnd)([A-Z]\\w*)?|\\w+AndGet|clear|push|pop|append|sort|merge|retainAll)$"))

(field_access object: (_) @holder field: (_) @part) @whole
(array_access array: (_) @holder) @whole
(method_invocation object: (_) @holder name: (_) @_picker (#match? @_picker "^(get(First|Last)?|peek)$")) @whole
(parenthesized_expression (_) @part) @whole

(record_declaration parameters: (_ (formal_parameter name: (_) @ordered)))
(object_creation_expression type: (_) @made arguments: (_) @values)
