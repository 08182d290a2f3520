(qualified_name) @word
; The places at which a plain name is a class's.
[
  (base_clause (name) @word)
  (class_interface_clause (name) @word)
  (use_declaration (name) @word)
  (named_type (name) @word)
  (attribute (name) @word)
  (object_creation_expression (name) @word)
  (scoped_call_expression scope: (name) @word)
  (scoped_property_access_expression scope: (name) @word)
  (class_constant_access_expression . (name) @word)
  (binary_expression operator: "instanceof" right: (name) @word)
]
