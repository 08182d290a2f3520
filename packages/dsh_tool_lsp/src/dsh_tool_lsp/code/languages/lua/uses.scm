(comment) @comment
(string_content) @string

(dot_index_expression field: (_) @member)
(method_index_expression method: (_) @member)
(field name: (identifier) @member)
(variable_list (dot_index_expression field: (_) @assigned))
(function_call name: (_) @called)

(bracket_index_expression field: (string) @key.index)
(field name: (string) @key.index)
