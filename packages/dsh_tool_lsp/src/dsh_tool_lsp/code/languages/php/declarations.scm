(class_declaration name: (_) @name) @class
(anonymous_class) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(class_declaration [(base_clause (_) @base) (class_interface_clause (_) @base)]) @derived
(anonymous_class [(base_clause (_) @base) (class_interface_clause (_) @base)]) @derived
(interface_declaration (base_clause (_) @base)) @derived
(enum_declaration (class_interface_clause (_) @base)) @derived
(class_declaration body: (declaration_list (use_declaration [(name) (qualified_name)] @base))) @derived
(trait_declaration body: (declaration_list (use_declaration [(name) (qualified_name)] @base))) @derived

(function_definition name: (_) @name parameters: (_) @parameters) @function
(method_declaration name: (_) @name parameters: (_) @parameters) @function
[(anonymous_function) (arrow_function)] @function
(simple_parameter name: (_) @name) @parameter
(variadic_parameter name: (_) @name) @parameter
(property_promotion_parameter name: (_) @name) @field

(property_element name: (_) @name) @variable
(const_element . (name) @name) @variable
(enum_case name: (_) @name) @variable
(assignment_expression left: (variable_name) @name) @variable

(namespace_use_clause . [(name) (qualified_name)] @original alias: (_) @alias.local)
(method_declaration (visibility_modifier) @_modifier name: (_) @is.unshared (#eq? @_modifier "private"))
