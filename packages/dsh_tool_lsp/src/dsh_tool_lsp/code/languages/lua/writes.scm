(assignment_statement (variable_list (_) @given))
(field name: (identifier) @given)
(function_call
  name: (_) @_function
  arguments: (arguments . (_) @altered)
  (#match? @_function "^table\\.(insert|remove|sort)$"))

(dot_index_expression table: (_) @holder field: (_) @part) @whole
(bracket_index_expression table: (_) @holder) @whole
