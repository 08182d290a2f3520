[(block) (declaration_list) (enum_member_declaration_list) (accessor_list) (arrow_expression_clause)] @body
[(initializer_expression) (comment)] @aside
[(field_declaration) (event_field_declaration)] @whole

((_ (modifier) @_modifier) @modifier.exported (#any-of? @_modifier "public" "protected"))
; A class of extension methods is never named.
((class_declaration (modifier) @_modifier) @modifier.entry (#eq? @_modifier "static"))
