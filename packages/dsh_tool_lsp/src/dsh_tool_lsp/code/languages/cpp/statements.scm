[(declaration declarator: (_) @part) (field_declaration declarator: (_) @part) (type_definition declarator: (_) @part)] @wrapper
(template_declaration (_) @part .) @wrapper
(linkage_specification body: [(declaration) (function_definition)] @part) @wrapper
(field_declaration type: (_) @part !declarator) @wrapper
