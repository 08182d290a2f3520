[(compound_statement) (declaration_list) (enum_declaration_list)] @body
(arrow_function body: (_) @aside)
(comment) @aside
[(property_declaration) (const_declaration)] @whole
(const_declaration) @modifier.plain
((_ (visibility_modifier) @_access) @modifier.private (#eq? @_access "private"))
