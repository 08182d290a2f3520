(function_definition body: (_) @body)
(comment) @aside
(declaration_command) @whole
