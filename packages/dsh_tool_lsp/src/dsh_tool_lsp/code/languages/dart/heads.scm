[(function_body) (function_expression_body) (class_body) (enum_body) (extension_body)] @body
[(set_or_map_literal) (initializers) (comment) (documentation_comment)] @aside
(declaration) @whole
