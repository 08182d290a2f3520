(function_declaration body: (_) @body)
(function_definition body: (_) @body)
[(table_constructor) (comment)] @aside
