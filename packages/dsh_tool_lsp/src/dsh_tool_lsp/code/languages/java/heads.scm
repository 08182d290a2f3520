[(block) (constructor_body) (class_body) (interface_body) (enum_body) (annotation_type_body)] @body
(lambda_expression body: (_) @aside)
(variable_declarator value: (array_initializer) @aside)
[(line_comment) (block_comment)] @aside

(_ (modifiers ["public" "protected"])) @modifier.exported
(method_declaration (modifiers "native")) @modifier.entry
