(assignment left: (_) @given)
(operator_assignment left: (_) @given)
(binary left: (_) @altered operator: "<<")
(call
  receiver: (_) @altered
  method: (_) @_method
  (#match? @_method "^(push|pop|shift|unshift|append|concat|insert|delete|clear|store|\\w+!)$"))

(call receiver: (_) @holder method: (_) @part) @whole
(element_reference object: (_) @holder) @whole
(left_assignment_list (_) @part) @whole
