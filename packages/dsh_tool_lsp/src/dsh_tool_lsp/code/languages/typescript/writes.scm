(assignment_expression left: (_) @given)
(augmented_assignment_expression left: (_) @given)
(update_expression argument: (_) @given)
(unary_expression operator: "delete" argument: (_) @given)
(for_in_statement left: (_) @given)
(public_field_definition name: (_) @given value: (_))
(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @given)
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @given)
(object [(pair key: (_) @given) (shorthand_property_identifier) @given])
(call_expression
  function: (member_expression object: (_) @altered property: (_) @_method)
  (#match? @_method "^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|set|add|delete|clear)$"))
(call_expression
  function: (_) @_function
  arguments: (arguments . (_) @altered)
  (#eq? @_function "Object.assign"))

(member_expression object: (_) @holder property: (_) @part) @whole
(subscript_expression object: (_) @holder) @whole
(call_expression
  function: (member_expression property: (_) @_picker) @holder
  (#any-of? @_picker "at" "get" "find" "findLast")) @whole
(subscript_expression index: (string) @part) @whole
(string (string_fragment) @part) @whole
(array_pattern (_) @part) @whole
(object_pattern (pair_pattern value: (_) @part)) @whole
(assignment_pattern left: (_) @part) @whole
(rest_pattern (_) @part) @whole
(non_null_expression (_) @part) @whole
(as_expression . (_) @part) @whole
(parenthesized_expression (_) @part) @whole
