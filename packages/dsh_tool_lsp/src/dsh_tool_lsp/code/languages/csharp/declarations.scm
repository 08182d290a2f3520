(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(namespace_declaration name: (_) @name) @namespace
(class_declaration (base_list (_) @base)) @derived
(record_declaration (base_list (_) @base)) @derived
(struct_declaration (base_list (_) @base)) @derived
(interface_declaration (base_list (_) @base)) @derived

(method_declaration name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters) @function
(local_function_statement name: (_) @name) @function
[(lambda_expression) (anonymous_method_expression)] @function
(block) @scope
(parameter name: (_) @name) @parameter
(parameter_list name: (_) @name @parameter)
(implicit_parameter) @name @parameter
(record_declaration (parameter_list (parameter name: (_) @name) @field))

(property_declaration name: (_) @name) @variable
(event_declaration name: (_) @name) @variable
(variable_declarator name: (_) @name) @variable
(foreach_statement left: (identifier) @name @variable)
(enum_member_declaration name: (_) @name) @variable

(using_directive name: (_) @alias.imported [(identifier) (qualified_name) (generic_name)] @original)
(_ (modifier) @_modifier name: (_) @is.virtual (#any-of? @_modifier "virtual" "override" "abstract"))
(interface_declaration body: (_ (_ name: (_) @is.virtual)))

(parameter name: (_) @untyped)
(parameter [(attribute_list) "="] @untyped)
(parameter "=" . (_) @untyped)
(parameter_list name: (_) @untyped)
(parameter_list [(attribute_list) "params"] @untyped)
