(method_declaration name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters) @function
(lambda_expression parameters: (formal_parameters) @parameters) @unnamed
(lambda_expression parameters: [(inferred_parameters) @parameters (identifier) @only.parameter]) @unnamed @untyped

(inferred_parameters (identifier) @parameter @named)
(lambda_expression parameters: (identifier) @parameter @named)
(formal_parameter type: (_) @type name: (_) @named) @parameter
(spread_parameter (variable_declarator) @named) @parameter @variadic
(receiver_parameter) @receiver

(method_invocation name: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee arguments: (_) @arguments) @call
(explicit_constructor_invocation constructor: (_) @callee arguments: (_) @arguments) @call
(enum_constant name: (_) @callee arguments: (_) @arguments) @call
(enum_constant name: (_) @callee @call @no.arguments !arguments)
(enum_constant arguments: (_) body: (_)) @makes.own

[(method_invocation) (object_creation_expression)] @effect
[(assignment_expression) (update_expression)] @effect @change
(method_invocation
  name: (_) @_method
  arguments: (argument_list "(" . ")")
  (#match? @_method "^((get|is)[A-Z]\\w*|size|length|toString)$")
  (#not-match? @_method "And|Next")) @harmless
(lambda_expression) @deferred
[(field_access) (array_access)] @reading
[(identifier) (this)] @variable
