(body_statement) @body
[(hash) (comment)] @aside
