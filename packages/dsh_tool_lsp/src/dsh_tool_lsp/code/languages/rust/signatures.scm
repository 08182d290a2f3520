(function_item name: (_) @name parameters: (_) @parameters) @function
(function_signature_item name: (_) @name parameters: (_) @parameters) @function

(parameter pattern: _ @named type: (_) @type) @parameter
[(self_parameter) (parameter pattern: (self))] @receiver
(variadic_parameter) @variadic

(call_expression function: (_) @callee arguments: (_) @arguments) @call

[(call_expression) (macro_invocation) (await_expression) (try_expression)] @effect
[(assignment_expression) (compound_assignment_expr)] @effect @change
(call_expression function: (identifier) @_variant (#match? @_variant "^[A-Z]")) @harmless
(call_expression
  function: (field_expression field: (_) @_method)
  (#match? @_method "^(len|clone|into|is_\\w+|as_\\w+|to_\\w+)$")) @harmless
(call_expression function: (scoped_identifier name: (_) @_function) (#match? @_function "^(new|default|from|[A-Z]\\w*)$")) @harmless
(macro_invocation macro: (_) @_macro (#any-of? @_macro "vec" "format" "concat" "stringify")) @harmless
(closure_expression) @deferred
[(field_expression) (index_expression)] @reading
[(identifier) (self)] @variable
