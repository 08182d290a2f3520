(class_declaration name: (_) @class)
((class_declaration (modifier) @_modifier name: (_) @abstract) (#eq? @_modifier "abstract"))
