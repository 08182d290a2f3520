[(comment) (documentation_comment)] @comment
(string_literal) @string
(template_substitution) @code

(unconditional_assignable_selector (identifier) @member)
(conditional_assignable_selector (identifier) @member)
(cascade_selector (identifier) @member)
(constructor_param (identifier) @member)
((identifier) @called . (selector (argument_part)))
((selector [(unconditional_assignable_selector (identifier) @called) (conditional_assignable_selector (identifier) @called)])
  .
  (selector (argument_part)))
((unconditional_assignable_selector (identifier) @called) . (selector (argument_part)))
(cascade_section (cascade_selector (identifier) @called) . (argument_part))
(new_expression (type_identifier) @called)
(const_object_expression (type_identifier) @called)
(named_argument (label (identifier) @keyword))
(formal_parameter (type_identifier) @as.type)
(import_or_export) @import
(library_export (combinator "show") @exports)
(annotation) @decoration @key.name
(annotation name: (_) @decorator)
