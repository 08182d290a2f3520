[(identifier) (type_identifier)] @word
(qualified_type name: (_) @attached)
(keyed_element key: (literal_element (identifier) @attached))
[
  (parameter_declaration name: (_) @bound)
  (variadic_parameter_declaration name: (_) @bound)
  (short_var_declaration left: (expression_list (identifier) @bound))
  (range_clause left: (expression_list (identifier) @bound))
  (type_switch_statement alias: (expression_list (identifier) @bound))
  (var_spec name: (_) @bound)
  (const_spec name: (_) @bound)
]
