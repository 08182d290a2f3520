(comment) @comment
[(interpreted_string_literal_content) (raw_string_literal_content) (rune_literal)] @string

(selector_expression field: (_) @member)
(qualified_type name: (_) @member)
(keyed_element key: (literal_element (identifier) @member))
(call_expression function: (_) @called)
(type_conversion_expression type: (generic_type) @called)
(composite_literal type: (_) @constructed)
(parameter_declaration type: (_) @as.type)
(assignment_statement left: (expression_list (selector_expression field: (_) @assigned)))
(import_declaration) @import

(call_expression
  function: (selector_expression field: (_) @_function)
  arguments: (_) @key.name
  (#match? @_function "^(MethodByName|FieldByName)$"))
