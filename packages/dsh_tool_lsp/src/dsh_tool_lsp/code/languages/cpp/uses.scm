(comment) @comment
[(string_content) (raw_string_content)] @string
[(system_lib_string) (character)] @prose
(preproc_arg) @macro
(template_declaration) @template
(template_parameter_list) @decoration

(field_expression field: (_) @member)
(field_designator (_) @member)
(call_expression function: (_) @called (#not-match? @called "^(static|dynamic|const|reinterpret)_cast\\b"))
(new_expression type: (_) @called)
(compound_literal_expression type: (_) @constructed)
(field_initializer . (_) @constructed)
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @constructed)
(declaration
  type: [(type_identifier) (qualified_identifier) (template_type)] @constructed
  declarator: [(identifier) (array_declarator) (init_declarator declarator: [(identifier) (array_declarator)])])
(compound_statement
  (declaration type: [(type_identifier) (qualified_identifier) (template_type)] @constructed declarator: (function_declarator)))
(field_declaration
  type: [(type_identifier) (qualified_identifier) (template_type)] @constructed
  declarator: [(field_identifier) (array_declarator)])
(template_function name: (_) @_maker arguments: (template_argument_list . (_) @constructed) (#match? @_maker "[mM]ake|[nN]ew|emplace"))
(parameter_declaration type: (_) @as.type)
(using_declaration) @import
(assignment_expression left: (field_expression field: (_) @assigned))

(call_expression function: (_) @_finder arguments: (_) @key.name (#match? @_finder "\\b(dlv?sym|GetProcAddress)$"))
[(attribute_specifier) (attribute_declaration)] @key.name
(gnu_asm_expression) @quoted
