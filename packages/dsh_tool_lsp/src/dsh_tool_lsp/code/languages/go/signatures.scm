(function_declaration name: (_) @name parameters: (_) @parameters) @function
(method_declaration name: (_) @name parameters: (_) @parameters) @function
(method_elem name: (_) @name parameters: (_) @parameters) @function
(short_var_declaration
  left: (expression_list . (identifier) @name .)
  right: (expression_list . (func_literal parameters: (_) @parameters) @function .))
(var_spec name: (_) @name value: (expression_list . (func_literal parameters: (_) @parameters) @function .))

(parameter_declaration name: (_) @parameter @named type: (_) @type) @group
(parameter_declaration !name type: (_) @type) @parameter
(variadic_parameter_declaration name: (_)? @named) @parameter @variadic

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(call_expression function: (selector_expression operand: [(identifier) (selector_expression) (index_expression)] @qualifier)) @call
(call_expression function: (selector_expression operand: (parenthesized_expression (unary_expression operand: (_) @qualifier)))) @call
; With type arguments and one argument, a call looks like a conversion.
(type_conversion_expression type: (generic_type) @callee) @call @arguments
(variadic_argument) @unpacked

[(call_expression) (unary_expression operator: "<-")] @effect
(call_expression
  function: (identifier) @_function
  (#match? @_function "^(len|cap|min|max|make|new|string|byte|rune|u?int(8|16|32|64|ptr)?|float(32|64))$")) @harmless
(call_expression function: (parenthesized_expression (unary_expression operator: "*"))) @harmless
(call_expression
  function: (_) @_function
  (#match? @_function "^(fmt\\.(Sprint\\w*|Errorf)|errors\\.New|(strings|strconv|unsafe|path|filepath)\\.\\w+)$")) @harmless
(unary_expression operator: "&") @change
(func_literal) @deferred
[(selector_expression) (index_expression) (slice_expression) (unary_expression operator: "*")] @reading
(identifier) @variable
[(assignment_statement left: (_ (_) @reassigned)) (inc_statement (_) @reassigned) (dec_statement (_) @reassigned)]
