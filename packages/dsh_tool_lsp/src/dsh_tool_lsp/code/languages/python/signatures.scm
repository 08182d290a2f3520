(function_definition name: (_) @name parameters: (_) @parameters) @function
(function_definition name: (_) @name body: (block . (expression_statement . (string) @documentation .)))
(decorated_definition
  (decorator (identifier) @_decorator)
  definition: (function_definition name: (_) @static)
  (#eq? @_decorator "staticmethod"))
(decorated_definition
  (decorator (identifier) @_decorator)
  definition: (function_definition name: (_) @of.class)
  (#eq? @_decorator "classmethod"))
(function_definition name: (_) @always.unbound (#eq? @always.unbound "__new__"))

(parameters (identifier) @parameter @named)
(typed_parameter . (_) @named type: (_) @type) @parameter
(default_parameter name: (_) @named value: (_) @default) @parameter
(typed_default_parameter name: (_) @named type: (_) @type value: (_) @default) @parameter
(parameters (list_splat_pattern) @parameter @named @variadic)
(parameters (dictionary_splat_pattern) @parameter @named @keywords)
(typed_parameter (list_splat_pattern)) @variadic
(typed_parameter (dictionary_splat_pattern)) @keywords
(positional_separator) @end.of.positions
(keyword_separator) @start.of.keywords
(call function: (identifier) @_function arguments: (argument_list "(" . ")") (#any-of? @_function "locals" "vars")) @reads.all

(call function: (_) @callee arguments: (argument_list) @arguments) @call
(call function: (_) @callee arguments: (generator_expression) @only.argument) @call
(call function: (attribute object: (_) @qualifier)) @call
(raise_statement . [(identifier) (attribute)] @callee @call @no.arguments)
(call function: (_) @_class (#match? @_class "^(cls|type\\(self\\)|self\\.__class__)$")) @makes.own
(call
  function: (attribute object: (_) @_class)
  (#match? @_class "^(cls|type\\(\\w+\\)|\\w+\\.__class__)$")) @through.type
(keyword_argument name: (_) @keyword value: (_) @value) @argument
(list_splat) @unpacked
(dictionary_splat) @unpacked.keywords

[(call) (await) (yield)] @effect
(named_expression) @effect @change
(call
  function: (identifier) @_function
  (#any-of? @_function
    "len" "str" "int" "float" "bool" "repr" "type" "isinstance" "id" "abs" "range" "object" "getattr" "hasattr")) @harmless
(call function: (attribute object: (string))) @harmless
(lambda) @deferred
[(attribute) (subscript)] @reading
(identifier) @variable
(global_statement (_) @reassigned)
[(integer) (float) (true) (false) (none) (string) (unary_operator argument: [(integer) (float)])] @constant
(tuple "(" . ")") @constant

(attribute object: (_) @inert attribute: (_) @_part (#match? @_part "^(__(doc|name|qualname|module)__|cache_\\w+)$"))
(comparison_operator (_) @inert)
(delete_statement (_) @inert)
(call
  function: (identifier) @_function
  arguments: (argument_list [(_) @inert (string (string_content) @inert)])
  (#any-of? @_function "callable" "hasattr"))
(call
  function: (_) @_function
  arguments: (argument_list [(_) @inert (tuple (_) @inert)])
  (#match? @_function "(isinstance|issubclass|^super|cast|[rR]aises\\w*|[wW]arns\\w*|IsInstance|suppress|TypeVar)$"))
(call arguments: (argument_list [(identifier) (attribute)] @handed))
[(keyword_argument value: (_) @handed) (assignment right: (_) @handed) (pair value: (_) @handed)]
[(default_parameter value: (_) @handed) (typed_default_parameter value: (_) @handed) (return_statement (_) @handed)]
[(list (_) @handed) (conditional_expression (_) @handed) (boolean_operator (_) @handed) (decorator (_) @handed)]
(for_statement right: [(tuple (_) @handed) (expression_list (_) @handed)])
(decorated_definition
  (decorator [(identifier) (attribute)] @_decorator)
  definition: (function_definition name: (_) @overload)
  (#match? @_decorator "(^|\\.)overload$"))
