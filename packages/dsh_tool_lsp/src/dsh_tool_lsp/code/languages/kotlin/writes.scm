(assignment left: (_) @given)
(unary_expression argument: (_) @given operator: ["++" "--"])
(unary_expression operator: ["++" "--"] argument: (_) @given)
; The grammar reads `--a.b` as `(--a).b`.
(navigation_expression . (unary_expression ["++" "--"] (_)) (identifier) @given .)
(property_declaration (variable_declaration . (identifier) @given) "=")
(class_parameter ["val" "var"] . (identifier) @given)
(value_argument . (identifier) @given . "=")
(call_expression
  . (navigation_expression . (_) @altered (identifier) @_method .)
  (#match? @_method "^((add|remove|put)([A-Z]\\w*)?|getOrPut|clear|sort|append|set)$"))

(navigation_expression . (_) @holder (identifier) @part .) @whole
(index_expression . (_) @holder) @whole
