(class_definition name: (_) @name) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base)) @derived
; A base that a call makes may derive from whatever the call names.
(class_definition superclasses: (argument_list (call function: [(identifier) @base (attribute object: (_) @base)]))) @derived
(class_definition superclasses: (argument_list (call function: (attribute attribute: (_) @base)))) @derived
(class_definition superclasses: (argument_list [(list_splat (_) @base) (conditional_expression [(identifier) (attribute)] @base)])) @derived
(class_definition superclasses: (argument_list (call arguments: (argument_list [(identifier) (attribute)] @base)))) @derived
(decorated_definition
  (decorator (attribute object: (_) @base attribute: (_) @_method))
  definition: (class_definition) @derived
  (#eq? @_method "register"))
(class_definition
  name: (_) @is.structural
  superclasses: (argument_list (_) @_base)
  (#match? @_base "^(\\w+\\.)?Protocol\\b"))
(type_alias_statement left: (_) @name) @type

(function_definition name: (_) @name parameters: (_) @parameters) @function
(function_definition name: (_) @is.unshared (#match? @is.unshared "^__.*[^_]_?$"))
(lambda) @function
(decorated_definition
  (decorator) @_decorator
  definition: (function_definition name: (_) @is.getter)
  (#match? @_decorator "property|\\.(setter|getter|deleter)"))
(decorated_definition
  (decorator) @_decorator
  definition: (function_definition name: (_) @is.injected)
  (#match? @_decorator "^@(\\w+\\.)?\\w*fixture\\b"))
(parameters (_) @name @parameter)
(lambda_parameters (_) @name @parameter)

(assignment left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @name) @variable
(pattern_list [(attribute) (subscript)] @is.use)
(tuple_pattern [(attribute) (subscript)] @is.use)
(list_pattern [(attribute) (subscript)] @is.use)
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @name)
  (#any-of? @_self "self" "cls")) @field
(for_statement left: [(identifier) (pattern_list) (tuple_pattern)] @name @variable)
(for_in_clause left: [(identifier) (pattern_list) (tuple_pattern)] @name @variable)
(as_pattern_target (identifier) @name @variable)
(named_expression name: (_) @name) @variable
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

(aliased_import name: (_) @original alias: (_) @alias.imported)
(assignment left: (identifier) @alias.assigned right: [(identifier) (attribute)] @original)

[(if_statement) (try_statement)] @condition
