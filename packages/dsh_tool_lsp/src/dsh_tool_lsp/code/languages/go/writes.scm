(assignment_statement left: (_) @given)
(range_clause left: (_) @given)
(receive_statement left: (_) @given)
(inc_statement (_) @given)
(dec_statement (_) @given)
(keyed_element key: (literal_element (identifier) @given))
(call_expression
  function: (identifier) @_builtin
  arguments: (argument_list . (_) @altered)
  (#any-of? @_builtin "delete" "clear" "copy"))
(call_expression
  function: (selector_expression operand: (_) @altered field: (_) @_method)
  (#match? @_method "^(Store|Swap|CompareAndSwap|Delete|Reset|Write(String|Byte|Rune))$"))
(unary_expression operator: "&" operand: (_) @lent)

(selector_expression operand: (_) @holder field: (_) @part) @whole
(index_expression operand: (_) @holder) @whole
(slice_expression operand: (_) @holder) @whole
(unary_expression operator: "*" operand: (_) @holder) @whole
(expression_list (_) @part) @whole
(parenthesized_expression (_) @part) @whole

(field_declaration name: (_) @ordered)
(composite_literal type: (_) @made body: (_) @values)
(composite_literal
  type: [
    (slice_type element: (_) @made)
    (array_type element: (_) @made)
    (implicit_length_array_type element: (_) @made)
    (map_type value: (_) @made)]
  body: (literal_value [
    (literal_element (literal_value) @values)
    (keyed_element value: (literal_element (literal_value) @values))]))
(keyed_element) @named
