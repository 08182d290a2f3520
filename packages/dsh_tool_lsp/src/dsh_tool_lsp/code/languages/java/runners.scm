(program (class_declaration name: (_) @class))
(program (class_declaration (modifiers "abstract") name: (_) @abstract))
