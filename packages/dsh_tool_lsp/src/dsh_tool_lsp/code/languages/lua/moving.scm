(function_call
  name: (identifier) @_guard
  arguments: (arguments . (identifier) @_loader . (string content: (_) @specifier))
  (#eq? @_guard "pcall")
  (#eq? @_loader "require"))
; A module's own name, from which it makes those of others.
(method_index_expression table: (parenthesized_expression (vararg_expression)) @located)
(binary_expression left: [(vararg_expression) (parenthesized_expression (vararg_expression))] @located operator: "..")
((dot_index_expression) @located (#eq? @located "debug.getinfo"))
