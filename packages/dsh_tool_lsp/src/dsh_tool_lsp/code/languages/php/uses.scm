(comment) @comment
(string_content) @string
[(nowdoc_string) (text)] @prose

(member_access_expression name: (_) @member)
(nullsafe_member_access_expression name: (_) @member)
(scoped_property_access_expression name: (_) @member)
(class_constant_access_expression (_) (name) @member)
(member_call_expression name: (_) @member @called)
(nullsafe_member_call_expression name: (_) @member @called)
(scoped_call_expression name: (_) @member @called)
(use_as_clause (name) @member)
(function_call_expression function: (_) @called)
(object_creation_expression . [(name) (qualified_name) (variable_name)] @called)
(argument name: (_) @keyword)
(named_type) @as.type
(namespace_use_declaration) @import

(attribute_list) @decoration
(attribute . (_) @decorator)
(assignment_expression left: (member_access_expression name: (_) @assigned))
(attribute parameters: (_) @key.name)
(array_creation_expression . (array_element_initializer) . (array_element_initializer . [(string) (encapsed_string)] @key.name .) .)
(function_call_expression
  function: (_) @_function
  arguments: (_) @key.name
  (#match? @_function "call_user_func|array_(map|filter|walk|reduce)|u[ak]?sort|_exists$|is_callable|register|_handler$|_callback$|compact|define|constant"))
(member_call_expression name: (_) @_method arguments: (_) @key.name (#match? @_method "^(method|getMethod|getProperty)$"))
