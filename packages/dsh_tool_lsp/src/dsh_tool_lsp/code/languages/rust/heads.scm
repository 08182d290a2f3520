[(block) (declaration_list) (field_declaration_list) (enum_variant_list)] @body
[(field_initializer_list) (line_comment) (block_comment)] @aside
(macro_rule right: (_) @aside)

((_ (visibility_modifier) @_visibility) @modifier.exported (#eq? @_visibility "pub"))
(function_item (function_modifiers (extern_modifier))) @modifier.entry
((attribute_item (attribute . (identifier) @_name))
  .
  [(attribute_item) (line_comment)]*
  .
  (mod_item) @modifier.placed
  (#eq? @_name "path"))
(function_item parameters: (parameters [(parameter) (self_parameter)] @required))
(function_signature_item parameters: (parameters [(parameter) (self_parameter)] @required))
; A macro that is none of the language's own is given each field and variant.
((attribute_item (attribute) @_attribute)
  .
  [(attribute_item) (line_comment)]*
  .
  [(struct_item) (enum_item)] @modifier.serialized
  (#match? @_attribute "\\bderive\\s*\\(")
  (#not-match? @_attribute "\\bderive\\s*\\((\\s*(Clone|Copy|Debug|Default|Hash|(Partial)?(Eq|Ord))\\s*,?)*\\s*\\)"))
((attribute_item (attribute) @_attribute)
  .
  [(attribute_item) (line_comment)]*
  .
  [(field_declaration) (enum_variant)] @modifier.labelled
  (#match? @_attribute "\\brename\\s*="))
