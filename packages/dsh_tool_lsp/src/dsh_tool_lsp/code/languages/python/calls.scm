; A call that only wraps or converts a value passes it on.
(call
  function: (_) @callee
  arguments: [(argument_list (_) @argument) (generator_expression body: (_) @argument)]
  (#not-match? @callee "^(list|tuple|set|dict|sorted|reversed|(\\w+\\.)?cast)$"))
(call function: (_) @callee arguments: (argument_list (dictionary_splat) @unpacked))
[(attribute object: (_) @receiver) (subscript value: (_) @receiver)]
[(comparison_operator) (not_operator) (binary_operator operator: "%") (interpolation)] @consumed
(conditional_expression . (_) . (_) @consumed)

(assignment left: (_) @holder right: (_) @held)
(assignment left: (_) @holder type: (_) @held)
(typed_parameter . (identifier) @holder type: (_) @held)
(typed_default_parameter name: (_) @holder type: (_) @held)
(default_parameter name: (_) @holder value: (_) @held)
(keyword_argument name: (_) @holder value: (_) @held)
(as_pattern . (_) @held (as_pattern_target (identifier) @holder))
(for_statement left: (identifier) @holder right: (_) @held)
[(return_statement (_) @returned) (function_definition return_type: (_) @returned)]

(attribute object: (_) @enumerated attribute: (_) @_all (#any-of? @_all "__dict__" "_asdict" "_fields"))
(call function: (identifier) @_all arguments: (argument_list . (_) @enumerated) (#eq? @_all "vars"))

((call function: (_) @_loader) @loader
  (#match? @_loader "(^|\\.)(import_module|__import__|importorskip|lazy_import|iter_modules|walk_packages)$"))
