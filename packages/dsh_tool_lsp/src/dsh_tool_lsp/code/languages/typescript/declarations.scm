(class_declaration name: (_) @name) @class
(abstract_class_declaration name: (_) @name) @class
(class name: (_)? @name) @class
(class_declaration (class_heritage (extends_clause value: (_) @base))) @derived
(class_declaration (class_heritage (implements_clause (_) @base))) @derived
(abstract_class_declaration (class_heritage (extends_clause value: (_) @base))) @derived
(abstract_class_declaration (class_heritage (implements_clause (_) @base))) @derived
(class (class_heritage (extends_clause value: (_) @base))) @derived
(class (class_heritage (implements_clause (_) @base))) @derived
; A base that a call makes may derive from whatever the call is given.
(class_declaration (class_heritage (extends_clause value: (call_expression arguments: (arguments (_) @base))))) @derived
(class_declaration (class_heritage (extends_clause value: (call_expression function: (_) @base)))) @derived
(interface_declaration name: (_) @name @is.structural) @interface
(interface_declaration (extends_type_clause type: (_) @base)) @derived
(type_alias_declaration name: (_) @name @is.structural) @type
(type_alias_declaration value: (intersection_type [(type_identifier) (generic_type)] @base)) @derived
(enum_declaration name: (_) @name) @enum
(internal_module name: (_) @name) @namespace
(object) @object
(object_type) @shape

(function_declaration name: (_) @name parameters: (_) @parameters) @function
(generator_function_declaration name: (_) @name parameters: (_) @parameters) @function
(function_signature name: (_) @name parameters: (_) @parameters) @function
(function_expression name: (_)? @name) @function
(generator_function name: (_)? @name) @function
(arrow_function) @function
[(function_type) (constructor_type) (call_signature) (construct_signature)] @scope
(method_definition name: (_) @name parameters: (_) @parameters) @function
(method_signature name: (_) @name parameters: (_) @parameters) @function
(abstract_method_signature name: (_) @name parameters: (_) @parameters) @function
(method_definition ["get" "set"] name: (_) @is.getter)
(method_definition name: (_) @is.constructor (#eq? @is.constructor "constructor"))
(method_signature name: (_) @is.optional "?")
(call_expression
  function: [(identifier) (member_expression)] @taker
  arguments: (arguments [(arrow_function) (function_expression)] @taken))

(required_parameter pattern: (_) @name) @parameter
(optional_parameter pattern: (_) @name) @parameter
(arrow_function parameter: (_) @name @parameter)
(required_parameter [(accessibility_modifier) (override_modifier) "readonly"] pattern: (_) @name) @field
(optional_parameter [(accessibility_modifier) (override_modifier) "readonly"] pattern: (_) @name) @field

(variable_declarator name: (_) @name) @variable
(variable_declarator
  name: (identifier) @is.function
  value: [(arrow_function parameters: (_)? @parameters) (function_expression parameters: (_) @parameters)])
(variable_declarator name: (identifier) @is.holder value: [(object) (class)])
(variable_declarator
  name: (identifier) @is.holder
  value: (call_expression function: (_) @_wrapper arguments: (arguments . [(arrow_function) (function_expression)]))
  (#match? @_wrapper "^(React\\.|_\\.)?[\\w$]+$"))
(variable_declarator name: (_) @is.use value: (call_expression function: (identifier) @_load) (#eq? @_load "require"))
(for_in_statement kind: _ left: (_) @name @variable)
(public_field_definition name: (_) @name) @variable
(public_field_definition
  name: (_) @is.function
  value: [(arrow_function parameters: (_)? @parameters) (function_expression parameters: (_) @parameters)])
(property_signature name: (_) @name) @variable
(property_signature name: (_) @is.optional "?")
(pair key: (property_identifier) @name) @variable
(pair key: (property_identifier) @is.function value: [(arrow_function) (function_expression)])
(enum_body name: (_) @name @variable)
(enum_assignment name: (_) @name) @variable
(assignment_expression
  left: (member_expression object: (_) @_holder property: (_) @name @is.global)
  right: [(arrow_function) (function_expression)]
  (#match? @_holder "^(module\\.)?exports$")) @function
(assignment_expression
  left: (member_expression
    object: (member_expression object: (_) @owner property: (_) @_prototype)
    property: (_) @name)
  right: [(arrow_function) (function_expression)]
  (#eq? @_prototype "prototype")) @function

(import_specifier name: (_) @original alias: (_) @alias.local)
(export_specifier name: (_) @original alias: (_) @alias.imported)
(variable_declarator
  name: (object_pattern (pair_pattern key: (_) @original value: (identifier) @alias.local)))
(variable_declarator name: (identifier) @alias.assigned value: [(identifier) (member_expression)] @original)
(type_alias_declaration name: (_) @alias.assigned value: [(type_identifier) (nested_type_identifier)] @original)
(assignment_expression
  left: (member_expression object: (_) @_holder property: (_) @alias.imported)
  right: (identifier) @original
  (#match? @_holder "^(module\\.)?exports$"))
(assignment_expression
  left: (_) @_holder
  right: (object (pair key: (property_identifier) @alias.imported value: (identifier) @original))
  (#eq? @_holder "module.exports"))
(private_property_identifier) @is.unshared
