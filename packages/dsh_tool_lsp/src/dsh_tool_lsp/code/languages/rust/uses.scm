[(line_comment) (block_comment)] @comment
[(string_content) (char_literal)] @string
(attribute . (identifier) @_name value: (_) @documentation (#eq? @_name "doc"))
[(token_tree) (token_tree_pattern)] @macro

(field_identifier) @member
(scoped_identifier name: (_) @member)
(scoped_type_identifier name: (_) @member)
(call_expression function: (_) @called)
(macro_invocation macro: (_) @called)
(struct_expression name: (_) @constructed)
(type_identifier) @as.type
(scoped_identifier path: (identifier) @as.type)
(scoped_identifier path: (scoped_identifier name: (_) @as.type))
(shorthand_field_identifier) @shorthand
(field_pattern name: (shorthand_field_identifier)) @binding
(shorthand_field_initializer (identifier) @shorthand)
(use_declaration) @import
(use_declaration (visibility_modifier)) @exports
(attribute_item (attribute . (_) @decorator)) @decoration

(attribute . (identifier) @_name arguments: (_) @key.name (#not-any-of? @_name "cfg" "doc"))
