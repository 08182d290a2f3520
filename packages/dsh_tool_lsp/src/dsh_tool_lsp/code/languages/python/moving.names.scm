(identifier) @word
(attribute attribute: (_) @attached)
(keyword_argument name: (_) @attached)

; A function's defaults and annotations lie outside its scope.
[(function_definition body: (_) @scope) (lambda body: (_) @scope)]
(class_definition body: (_) @scope @class)
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope @comprehension
(_
  parameters: (_
    [(identifier) @bound
     (default_parameter name: (_) @bound)
     (typed_default_parameter name: (_) @bound)
     (typed_parameter . (identifier) @bound)
     (dictionary_splat_pattern (identifier) @bound)
     (typed_parameter (dictionary_splat_pattern (identifier) @bound))])
  body: (_) @within)
[
  (assignment left: (identifier) @bound)
  (augmented_assignment left: (identifier) @bound)
  (for_statement left: (identifier) @bound)
  (for_in_clause left: (identifier) @bound)
  (named_expression name: (identifier) @bound)
  (function_definition name: (_) @bound)
  (class_definition name: (_) @bound)
  (pattern_list (identifier) @bound)
  (tuple_pattern (identifier) @bound)
  (list_pattern (identifier) @bound)
  (list_splat_pattern (identifier) @bound)
  (as_pattern_target (identifier) @bound)
  (case_pattern (dotted_name . (identifier) @bound .))
]
[(global_statement (identifier) @shared) (nonlocal_statement (identifier) @shared)]
