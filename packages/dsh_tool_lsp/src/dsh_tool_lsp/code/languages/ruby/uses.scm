(comment) @comment
[(string_content) (heredoc_content) (uninterpreted)] @string
(symbol_array) @quoted

(call receiver: (_) method: (_) @member)
(scope_resolution scope: (_) name: (_) @member)
(call method: (_) @called)
(call receiver: [(constant) (scope_resolution)] @called method: (_) @_method (#eq? @_method "new"))

(call
  method: (_) @_method
  arguments: (_) @key.name
  (#match? @_method "^((public_|__)?send(__)?|method|respond_to\\?|define_method|const_get)$"))
