(assignment_expression left: (_) @given)
(augmented_assignment_expression left: (_) @given)
(reference_assignment_expression left: (_) @given right: (_) @lent)
(update_expression argument: (_) @given)
(unset_statement (_) @given)
(property_element name: (_) @given default_value: (_))
(property_promotion_parameter name: (_) @given)
(argument name: (_) @given)
(function_call_expression
  function: (_) @_function
  arguments: (arguments . (argument (_) @altered))
  (#match? @_function "^\\\\?(array_(push|pop|shift|unshift|splice)|[aku]{0,2}r?sort|shuffle)$"))

(member_access_expression object: (_) @holder name: (_) @part) @whole
(scoped_property_access_expression name: (_) @part) @whole
(variable_name (name) @part) @whole
(subscript_expression . (_) @holder) @whole
(list_literal (_) @part) @whole
