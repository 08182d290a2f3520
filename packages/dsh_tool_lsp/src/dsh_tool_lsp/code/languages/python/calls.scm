(call function: (_) @callee arguments: (argument_list (_) @argument))
(call function: (_) @callee arguments: (generator_expression body: (_) @argument))
[(attribute object: (_) @receiver) (subscript value: (_) @receiver)]

(assignment left: (_) @holder right: (_) @held)
(assignment left: (_) @holder type: (_) @held)
(typed_parameter . (identifier) @holder type: (_) @held)
(typed_default_parameter name: (_) @holder type: (_) @held)
(default_parameter name: (_) @holder value: (_) @held)
(keyword_argument name: (_) @holder value: (_) @held)
(as_pattern . (_) @held (as_pattern_target (identifier) @holder))

((call function: (_) @_loader) @loader (#match? @_loader "(^|\\.)(import_module|__import__|importorskip|lazy_import)$"))
