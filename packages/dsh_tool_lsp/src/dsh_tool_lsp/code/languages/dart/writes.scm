(assignable_expression (_) @given .)
(assignable_expression (_) @altered . (_))
(cascade_section (cascade_selector (identifier) @given) . ["=" "+=" "-=" "*=" "/=" "??="])
(initialized_identifier . (identifier) @given (_))
(constructor_param (identifier) @given)
(field_initializer . (identifier) @given)
(named_argument (label (identifier) @given))
(_
  (_) @altered
  .
  (selector (_ (identifier) @_method))
  .
  (selector (argument_part))
  (#match? @_method "^((add|remove|insert)([A-Z]\\w*)?|clear|sort|putIfAbsent|update)$"))

(selector (_) @part) @whole
(unconditional_assignable_selector (identifier) @part) @whole
(conditional_assignable_selector (identifier) @part) @whole
