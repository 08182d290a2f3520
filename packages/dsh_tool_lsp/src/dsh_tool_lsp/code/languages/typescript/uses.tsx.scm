(jsx_text) @prose
(jsx_expression (object) @typed)
(jsx_opening_element name: (_) @called (#match? @called "^[A-Z]|\\."))
(jsx_self_closing_element name: (_) @called (#match? @called "^[A-Z]|\\."))
(jsx_closing_element) @as.type
