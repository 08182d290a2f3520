[(compound_statement) (field_declaration_list) (enumerator_list)] @body
(namespace_definition body: (_) @body)
(preproc_function_def value: (_) @aside)
[(initializer_list) (field_initializer_list) (comment)] @aside
(template_declaration) @whole

((linkage_specification value: (_) @_language) @modifier.foreign (#eq? @_language "\"C\""))
(_ [(attribute_specifier) (attribute_declaration) (ms_declspec_modifier)]) @modifier.entry
((template_declaration parameters: (_) @_parameters) @modifier.entry (#match? @_parameters "^<\\s*>$"))
((declaration type: (_) @_type) @modifier.plain (#match? @_type "\\b(int|char|bool|long|short|float|double|unsigned|\\w+_t)\\b"))
