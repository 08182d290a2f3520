(function_call_expression function: (_) @callee arguments: (arguments (_) @argument))
(member_call_expression name: (_) @callee arguments: (arguments (_) @argument))
(nullsafe_member_call_expression name: (_) @callee arguments: (arguments (_) @argument))
(scoped_call_expression name: (_) @callee arguments: (arguments (_) @argument))
(object_creation_expression . (_) @callee (arguments (_) @argument))
(_ object: (_) @receiver)
(_ scope: (_) @receiver)

(assignment_expression left: [(variable_name) @holder (member_access_expression name: (_) @holder)] right: (_) @held)
(simple_parameter type: (_) @held name: (_) @holder)
(property_promotion_parameter type: (_) @held name: (_) @holder)

[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @loader
