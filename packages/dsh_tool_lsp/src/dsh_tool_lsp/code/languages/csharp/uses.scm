[(comment) (documentation_comment)] @comment
[(string_literal_content) (string_content) (raw_string_content) (character_literal)] @string

(member_access_expression name: (_) @member)
(member_binding_expression name: (_) @member)
(invocation_expression function: (_) @called)
(object_creation_expression type: (_) @called)
(argument name: (_) @keyword)
(parameter type: (_) @as.type)
(using_directive) @import
(attribute_list) @decoration @key.name
(attribute name: (_) @decorator)

(invocation_expression
  function: (member_access_expression name: (_) @_method)
  arguments: (_) @key.name
  (#match? @_method "^(Get(Method|Property|Field|Event|Member)|InvokeMember)$"))
