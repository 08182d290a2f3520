(class_definition name: (_) @name) @class
(mixin_declaration (identifier) @name) @trait
(enum_declaration name: (_) @name) @enum
(extension_declaration class: (type_identifier) @name) @extension
(type_alias . (type_identifier) @name) @type
(class_definition superclass: (superclass (type_identifier) @base)) @derived
(class_definition superclass: (superclass (mixins (type_identifier) @base))) @derived
(class_definition interfaces: (interfaces (type_identifier) @base)) @derived
(mixin_declaration (type_identifier) @base) @derived
(mixin_declaration (interfaces (type_identifier) @base)) @derived
(enum_declaration [(interfaces (type_identifier) @base) (mixins (type_identifier) @base)]) @derived

; A function's body is the node after its signature.
(function_signature name: (_) @name (formal_parameter_list) @parameters) @function
(getter_signature name: (_) @name @is.getter) @function
(setter_signature name: (_) @name @is.getter) @function
(constructor_signature name: (identifier) @name . parameters: (_) @parameters) @function
(factory_constructor_signature (identifier) @name . (formal_parameter_list) @parameters) @function
([(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)] @function
  .
  (function_body) @body)
((method_signature
  [
    (function_signature name: (_) @name)
    (getter_signature name: (_) @name)
    (setter_signature name: (_) @name)
    (constructor_signature name: (identifier) @name . parameters: (_))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  ]) @function
  .
  (function_body) @body)
(function_expression) @function
(function_body) @scope
(formal_parameter name: (_) @name) @parameter
(formal_parameter . (identifier) @name) @parameter

(initialized_variable_definition name: (_) @name) @variable
(initialized_identifier . (identifier) @name) @variable
(static_final_declaration . (identifier) @name) @variable
(enum_constant name: (_) @name) @variable
