(block) @body
(type_spec type: [(struct_type (field_declaration_list) @body) (interface_type) @body])
[(literal_value) (comment)] @aside
; Without a constant of a group that counts, those after it would move up.
((const_declaration) @modifier.active (#match? @modifier.active "\\biota\\b"))
(field_declaration tag: (_)) @modifier.serialized
((field_declaration tag: (_) @_tag) @modifier.labelled (#not-match? @_tag ":\"[,\"]"))
