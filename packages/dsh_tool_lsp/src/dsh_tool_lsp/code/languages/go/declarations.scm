(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name @is.structural type: (interface_type)) @interface
[(struct_type) (interface_type)] @object
(interface_type (method_elem name: (_) @is.abstract))
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base)))) @derived
(type_spec type: (interface_type (type_elem . (_) @base .))) @derived

(function_declaration name: (_) @name parameters: (_) @parameters) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  parameters: (_) @parameters) @function
(method_elem name: (_) @name parameters: (_) @parameters) @function
(func_literal) @function
(function_type) @scope
(parameter_declaration name: (_) @name) @parameter
(variadic_parameter_declaration name: (_) @name) @parameter

(short_var_declaration left: (_) @name) @variable
(short_var_declaration left: (expression_list . (identifier) @is.function .) right: (expression_list (func_literal)))
(range_clause left: (_) @name ":=") @variable
(receive_statement left: (_) @name ":=") @variable
(type_switch_statement alias: (_) @name @variable)
(var_spec name: (_) @name) @variable
(const_spec name: (_) @name) @variable
(field_declaration name: (_) @name) @variable

(type_alias name: (_) @alias.assigned type: [(type_identifier) (qualified_type)] @original)
(var_spec name: (_) @alias.assigned value: (expression_list . [(identifier) (selector_expression)] @original .))
