[(program) (statement_block) (class_body) (interface_body) (switch_body)] @block
[(string) (template_string)] @text
[(type_arguments) (type_parameters)] @verbatim
(_ return_type: (_) @verbatim)
((comment) @attachment (#match? @attachment "@ts-(ignore|expect-error)|-next-line|-ignore"))
(comment) @comment @comment.weightless
((comment) @comment.skip (#match? @comment.skip "prettier-ignore|biome-ignore format"))

[(function_declaration) (generator_function_declaration) (class_declaration) (abstract_class_declaration)
 (interface_declaration) (enum_declaration)] @definition
(export_statement declaration: [(function_declaration) (generator_function_declaration) (class_declaration)
 (abstract_class_declaration) (interface_declaration) (enum_declaration)]) @definition

[(arguments) (formal_parameters) (array) (array_pattern)] @list
[(object) (object_pattern) (named_imports) (export_clause)] @list @padded
[(array) (array_pattern) (object) (object_pattern) (named_imports) (export_clause)] @literal
(object) @stays.open
(array . [(object (_) (_)) (array (_) (_))] . [(object (_) (_)) (array (_) (_))]) @broken
(formal_parameters (_ (accessibility_modifier)) (_)) @broken
(formal_parameters (_) (_ (accessibility_modifier))) @broken
(formal_parameters (required_parameter pattern: (rest_pattern))) @commaless
(object_pattern (rest_pattern)) @commaless
(array_pattern (rest_pattern)) @commaless
(call_expression function: (import) arguments: (_) @commaless)
(import_clause . (named_imports . (import_specifier !alias) .) @unbroken)
(export_clause . (export_specifier !alias) .) @unbroken
(formal_parameters) @unbroken.hugged
(if_statement condition: (_) @list @commaless)
(while_statement condition: (_) @list @commaless)

(arguments [(object (_)) (array (_)) (function_expression)] @hugged .)
(arguments (arrow_function body: [(statement_block) (object) (array) (call_expression) (ternary_expression)
 (arrow_function) (parenthesized_expression)]) @hugged .)
(arguments [(as_expression [(object (_)) (array (_))]) (satisfies_expression [(object (_)) (array (_))])] @hugged .)
(arguments (object) . (object) @unhugged .)
(arguments (array) . (array) @unhugged .)
(arguments (arrow_function) . (arrow_function) @unhugged .)
(arguments . [(function_expression) (arrow_function body: (statement_block))] @hugged .
 [(identifier) (number) (string) (member_expression) (this) (true) (false) (null) (undefined) (array)] .)
(formal_parameters . (_ pattern: (object_pattern)) @hugged .)
(formal_parameters . (_ type: (type_annotation (object_type))) @hugged .)
(arguments [(arrow_function) (function_expression)] [(arrow_function) (function_expression)]) @broken
(arguments (call_expression arguments: (arguments [(arrow_function) (function_expression)])) (_)) @broken
(arguments (_) (call_expression arguments: (arguments [(arrow_function) (function_expression)]))) @broken

(binary_expression operator: _ @break.after) @chain
(ternary_expression ["?" ":"] @break.before) @chain @hanging @inset
(arguments (binary_expression) @hanging)
(array (binary_expression) @hanging)
(expression_statement (binary_expression) @hanging)
(arrow_function body: [(call_expression) (binary_expression) (member_expression) (new_expression) (identifier)
 (await_expression) (unary_expression) (as_expression) (subscript_expression)] @dropping)
(variable_declarator value: [(binary_expression) (string) (member_expression object: [(identifier) (this)])] @dropping)
(assignment_expression right: [(binary_expression) (string) (member_expression object: [(identifier) (this)])] @dropping)
(variable_declarator value: (ternary_expression condition: (binary_expression)) @dropping)
(assignment_expression right: (ternary_expression condition: (binary_expression)) @dropping)
(if_statement consequence: [(expression_statement) (return_statement) (throw_statement)] @dropping @follows)
(for_in_statement body: (expression_statement) @dropping)
(ternary_expression alternative: (ternary_expression) @flush)
(pair value: (binary_expression) @dropping)
(return_statement (_) @value)
(binary_expression) @wrappable
(parenthesized_expression) @parentheses

(import_statement (import_clause) source: (string) @module) @import
(export_statement source: (string) @module) @import @reexport
(import_statement source: (string) @quoted) @terminated
(export_statement source: (string) @quoted) @terminated
(export_statement (export_clause)) @terminated
[(lexical_declaration) (expression_statement) (return_statement) (type_alias_declaration)] @habitual
[(import_specifier) (export_specifier)] @listed
(import_specifier name: (_) @listed.name alias: (_)? @listed.alias)
(export_specifier name: (_) @listed.name alias: (_)? @listed.alias)
(export_statement (export_clause) @exports !source)
(import_statement . (string)) @import.fixed

[(call_expression) (member_expression) (subscript_expression) (non_null_expression)] @link
(call_expression function: (member_expression)) @fluent @hanging
(member_expression object: (call_expression) ["." (optional_chain)] @break.before)
(call_expression function: (member_expression object: (_) @_head ["." (optional_chain)] @break.first)
 (#not-match? @_head "^(this|[A-Z][A-Za-z0-9_$]*|[$_]+)$"))
[(arrow_function) (function_expression) (binary_expression) (ternary_expression) (as_expression) (await_expression)
 (spread_element)] @intricate
