(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(class_declaration superclass: (superclass (_) @base)) @derived
(class_declaration interfaces: (super_interfaces (_) @base)) @derived
(record_declaration interfaces: (super_interfaces (_) @base)) @derived
(enum_declaration interfaces: (super_interfaces (_) @base)) @derived
(interface_declaration (extends_interfaces (_) @base)) @derived
(object_creation_expression type: (_) @base (class_body) @class @derived)
(enum_declaration name: (_) @base body: (enum_body (enum_constant body: (class_body) @class @derived)))

(method_declaration name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters) @function
(compact_constructor_declaration name: (_) @name) @function
(annotation_type_element_declaration name: (_) @name @is.getter) @function
(lambda_expression) @function
[(static_initializer) (block)] @scope
(formal_parameter name: (_) @name) @parameter
(spread_parameter (variable_declarator) @name) @parameter
(catch_formal_parameter name: (_) @name) @parameter
(lambda_expression parameters: [(identifier) (inferred_parameters)] @name @parameter)
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @field))

(field_declaration declarator: (_) @name) @variable
(constant_declaration declarator: (_) @name) @variable
(local_variable_declaration declarator: (_) @name) @variable
(enhanced_for_statement name: (_) @name @variable)
(enum_constant name: (_) @name) @variable
(method_declaration (modifiers ["private" "static"]) name: (_) @is.unshared)
(field_declaration declarator: (_) @is.unshared)

(formal_parameter name: (_) @untyped)
(spread_parameter (variable_declarator) @untyped)
(formal_parameter (modifiers) @untyped)
(spread_parameter (modifiers) @untyped)
(annotated_type [(annotation) (marker_annotation)] @untyped)
(receiver_parameter) @untyped
