[(function_body) (class_body) (enum_class_body) (lambda_literal)] @body
[(line_comment) (block_comment)] @aside
