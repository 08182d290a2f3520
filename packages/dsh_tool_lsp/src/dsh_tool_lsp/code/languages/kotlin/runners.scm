(source_file (class_declaration "class" name: (_) @class))
(source_file (class_declaration (modifiers (inheritance_modifier "abstract")) name: (_) @abstract))
