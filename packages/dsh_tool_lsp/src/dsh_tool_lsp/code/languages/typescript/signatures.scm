(function_declaration name: (_) @name parameters: (_) @parameters) @function
(generator_function_declaration name: (_) @name parameters: (_) @parameters) @function
(function_expression name: (_) @name parameters: (_) @parameters) @function
(method_definition name: (_) @name parameters: (_) @parameters) @function
(function_signature name: (_) @name parameters: (_) @parameters) @function @bodiless
(method_signature name: (_) @name parameters: (_) @parameters) @function @bodiless
[(function_signature) @overload (class_body (method_signature) @overload)]
(abstract_method_signature name: (_) @name parameters: (_) @parameters) @function @bodiless
(_ name: (_) @name type: (type_annotation (function_type parameters: (_) @parameters) @function @bodiless))
(_
  name: [(identifier) (property_identifier) (private_property_identifier)] @name
  value: [
    (arrow_function [parameters: (_) @parameters parameter: (_) @only.parameter])
    (function_expression parameters: (_) @parameters)
    (generator_function parameters: (_) @parameters)
  ] @function)
(pair
  key: (_) @name
  value: [
    (arrow_function [parameters: (_) @parameters parameter: (_) @only.parameter])
    (function_expression parameters: (_) @parameters)
  ] @function)
(assignment_expression
  left: (member_expression property: (_) @name)
  right: [
    (arrow_function [parameters: (_) @parameters parameter: (_) @only.parameter])
    (function_expression parameters: (_) @parameters)
  ] @function)

(required_parameter pattern: (_) @named value: (_)? @default) @parameter
(optional_parameter pattern: (_) @named) @parameter @optional
(arrow_function parameter: (_) @parameter @named)
(required_parameter pattern: (rest_pattern)) @variadic
(required_parameter pattern: (this)) @receiver
((identifier) @reads.all (#eq? @reads.all "arguments"))

(call_expression function: (_) @callee arguments: (arguments) @arguments) @call
(call_expression function: (await_expression (_) @callee) arguments: (arguments) @arguments) @call
(call_expression function: (subscript_expression index: (string (_) @callee)) arguments: (arguments) @arguments) @call
(call_expression
  function: (parenthesized_expression [(identifier) @callee (member_expression) @callee (as_expression . (_) @callee)])
  arguments: (arguments) @arguments) @call
(call_expression
  function: (member_expression object: (_) @callee property: (_) @_method)
  arguments: (arguments) @arguments
  (#eq? @_method "call")) @call @gives.receiver
(new_expression constructor: (_) @callee arguments: (_) @arguments) @call
(new_expression constructor: (_) @callee !arguments) @call @no.arguments
(new_expression constructor: (_) @_class (#match? @_class "^(this|this\\.constructor)$")) @makes.own
(spread_element) @unpacked

[(call_expression) (new_expression) (await_expression) (yield_expression)] @effect
[(assignment_expression) (augmented_assignment_expression) (update_expression)] @effect @change
(call_expression function: (_) @_function (#match? @_function "^(String|Number|Boolean|Math\\.(abs|min|max|floor|ceil|round))$")) @harmless
(new_expression constructor: (_) @_class (#match? @_class "^(\\w*Error|Map|Set|RegExp)$")) @harmless
[(arrow_function) (function_expression) (method_definition)] @deferred
[(member_expression) (subscript_expression)] @reading
[(identifier) (shorthand_property_identifier) (this)] @variable
[(assignment_expression left: (_) @reassigned) (augmented_assignment_expression left: (_) @reassigned)]
(update_expression (_) @reassigned)

[(export_statement (identifier) @inert) (type_query (_) @inert) (unary_expression argument: (_) @inert)]
(member_expression object: (_) @inert property: (_) @_part (#not-any-of? @_part "call" "apply" "bind"))
(binary_expression left: (_) @inert operator: ["&&" "===" "!==" "==" "!="])
(binary_expression operator: ["===" "!==" "==" "!="] right: (_) @inert)
[(if_statement condition: (_ (_) @inert)) (ternary_expression condition: (_) @inert)]
(assignment_expression
  left: (_) @_holder
  right: [(identifier) @inert (object (shorthand_property_identifier) @inert)]
  (#match? @_holder "^(module\\.)?exports\\b"))
(assignment_expression left: (member_expression property: (_) @inert) right: (identifier) @_same (#eq? @inert @_same))
(object_pattern (shorthand_property_identifier_pattern) @inert)
[(arguments (_) @handed) (variable_declarator value: (_) @handed) (assignment_expression right: (_) @handed)]
[(pair value: (_) @handed) (array (_) @handed) (return_statement (_) @handed) (shorthand_property_identifier) @handed]
[(required_parameter value: (_) @handed) (public_field_definition value: (_) @handed) (ternary_expression (_) @handed)]
(call_expression
  function: (member_expression property: (_) @_matcher)
  arguments: (arguments (_) @inert)
  (#match? @_matcher "^(toThrow\\w*|throws?|(toBe)?[iI]nstance[oO]f)$"))
