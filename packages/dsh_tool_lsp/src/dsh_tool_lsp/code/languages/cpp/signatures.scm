(function_declarator declarator: (_) @name parameters: (_) @parameters) @function

(parameter_declaration declarator: (_)? @named) @parameter
(optional_parameter_declaration declarator: (_)? @named default_value: (_) @default) @parameter
(variadic_parameter_declaration) @variadic
(parameter_list "..." @variadic)
((parameter_declaration type: (primitive_type) @_type !declarator) @nothing (#eq? @_type "void"))

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(call_expression function: (parenthesized_expression (identifier) @callee) arguments: (_) @arguments) @call
(new_expression type: (_) @callee arguments: (_) @arguments) @call
(new_expression type: (_) @callee !arguments !declarator) @call @no.arguments
(compound_literal_expression type: (_) @callee value: (_) @arguments) @call
(field_initializer . (_) @callee [(argument_list) (initializer_list)] @arguments) @call
(init_declarator declarator: (identifier) @callee value: [(argument_list) (initializer_list)] @arguments) @call
(declaration declarator: (identifier) @callee @call @no.arguments)
; `Bell a(b, c)` looks like a prototype.
(compound_statement (declaration declarator: (function_declarator declarator: (identifier) @callee parameters: (_) @arguments) @call))
; And `Bell a()` is one.
[(init_declarator value: (argument_list)) (function_declarator)] @never.empty
(initializer_list) @call @arguments
(call_expression
  function: [
    (template_function name: (_) @_maker arguments: (template_argument_list . (_) @callee .))
    (qualified_identifier name: (template_function name: (_) @_maker arguments: (template_argument_list . (_) @callee .)))
  ]
  arguments: (_) @arguments
  (#any-of? @_maker "make_unique" "make_shared" "make_optional")) @call @forwards
(call_expression function: (field_expression field: (_) @_method) (#match? @_method "emplace")) @makes.any
(parameter_pack_expansion) @unpacked
((identifier) @unpacked (#eq? @unpacked "__VA_ARGS__"))

[(call_expression) (new_expression) (co_await_expression) (abstract_function_declarator)] @effect
[(assignment_expression) (update_expression)] @effect @change
(pointer_expression operator: "&") @change
(call_expression
  function: (_) @_function
  (#match? @_function "^(strlen|\\w+_cast<.*>)$|(\\.|->)(size|length|data|c_str|begin|end|empty)$")) @harmless
(lambda_expression) @deferred
[(field_expression) (subscript_expression) (pointer_expression operator: "*")] @reading
[(identifier) (this)] @variable
[(assignment_expression left: (_) @reassigned) (update_expression (_) @reassigned)]
