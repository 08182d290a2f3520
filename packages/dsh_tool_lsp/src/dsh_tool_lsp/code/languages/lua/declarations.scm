(function_declaration name: (_) @name parameters: (_) @parameters) @function
(function_declaration "local" name: (_) @is.local)
(function_definition) @function
(assignment_statement
  (variable_list . (_) @name .)
  (expression_list . (function_definition parameters: (_) @parameters) .)) @function
(parameters name: (_) @name @parameter)

(variable_declaration (variable_list) @name @is.local) @variable
(variable_declaration (assignment_statement (variable_list) @name @is.local)) @variable
(table_constructor) @object
(field name: (identifier) @name value: (function_definition parameters: (_) @parameters)) @function

(assignment_statement
  (variable_list . (_) @alias.assigned .)
  (expression_list . [(identifier) (dot_index_expression)] @original .))
(function_declaration name: (method_index_expression) @is.inheritable)
