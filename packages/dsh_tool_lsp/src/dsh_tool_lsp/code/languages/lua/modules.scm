(function_call
  name: (identifier) @_loader
  arguments: (arguments . (string content: (_) @module) .)
  (#eq? @_loader "require")) @load
(assignment_statement (variable_list . (identifier) @module.alias .) (expression_list . (function_call) @load .))
