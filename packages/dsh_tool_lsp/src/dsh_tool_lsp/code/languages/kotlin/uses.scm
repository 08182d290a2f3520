[(line_comment) (block_comment)] @comment
[(string_content) (character_literal)] @string

(navigation_expression (_) (identifier) @member)
(call_expression . (_) @called)
(constructor_invocation (user_type (identifier) @called))
(infix_expression . (_) . (identifier) @called)
(value_argument . (identifier) @keyword . "=")
(user_type) @as.type
(import) @import
(annotation) @decoration @key.name
(annotation [(user_type) @decorator (constructor_invocation (user_type) @decorator)])
