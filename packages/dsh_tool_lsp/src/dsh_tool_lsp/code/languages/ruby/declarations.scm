(class name: (_) @name) @class
(module name: (_) @name) @trait
(class superclass: (superclass (_) @base)) @derived
(_
  body: (body_statement (call !receiver method: (_) @_mixing arguments: (argument_list (_) @base)))
  (#any-of? @_mixing "include" "prepend" "extend")) @derived

(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(call
  !receiver
  method: (_) @_maker
  arguments: (argument_list (simple_symbol) @name @is.getter @function)
  (#match? @_maker "^attr_(reader|writer|accessor)$"))
; A block shares the variables around it, so it is no scope here.
(method_parameters (_) @name @parameter)
(method_parameters (keyword_parameter name: (_) @name @parameter))

(assignment left: [(identifier) (constant)] @name) @variable

(alias name: (_) @alias.assigned alias: (_) @original)
(assignment left: (constant) @alias.assigned right: [(constant) (scope_resolution)] @original)

[(if) (unless)] @condition
