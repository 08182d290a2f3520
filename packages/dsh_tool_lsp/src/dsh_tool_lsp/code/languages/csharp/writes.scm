(assignment_expression left: (_) @given)
(postfix_unary_expression (_) @given ["++" "--"])
(prefix_unary_expression ["++" "--"] (_) @given)
(variable_declarator name: (_) @given "=")
(property_declaration name: (_) @given "=")
(argument name: (_) @given)
(argument "out" (_) @given)
(argument "ref" (_) @lent)
(with_initializer . (identifier) @given)
(invocation_expression
  function: (member_access_expression expression: (_) @altered name: (_) @_method)
  (#match? @_method "^((Add|Remove|Insert|Append)([A-Z]\\w*)?|TryAdd|Clear|Sort|Push|Pop|Enqueue|Dequeue)$"))

(member_access_expression expression: (_) @holder name: (_) @part) @whole
(element_access_expression expression: (_) @holder) @whole
(tuple_expression (argument (_) @part)) @whole
