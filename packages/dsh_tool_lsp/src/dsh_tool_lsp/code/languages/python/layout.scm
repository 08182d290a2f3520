[(module) (block)] @block
(string) @text
(type) @verbatim
(comment) @comment
((comment) @comment.weightless (#match? @comment.weightless "^# *(noqa|type:|pyright:|pylint:|flake8:|ruff:|isort:|nosec|ty:)"))
((comment) @comment.off (#match? @comment.off "^# *(fmt|yapf): *(off|disable)"))
((comment) @comment.on (#match? @comment.on "^# *(fmt|yapf): *(on|enable)"))
((comment) @comment.skip (#match? @comment.skip "# *fmt: *skip"))
((comment) @comment.unsorted (#match? @comment.unsorted "isort: *(skip|off|split)"))

[(function_definition) (class_definition) (decorated_definition)] @definition
(module . (expression_statement (string)) @heading)

[(argument_list) (parameters) (list) (set) (dictionary) (tuple)] @list
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @list @commaless @snug
(parenthesized_expression) @list @commaless
[(argument_list) (parameters)] @snug
[(argument_list) (list) (set) (dictionary)] @bare.single
(tuple) @comma.single
(subscript "[" @list.rest @snug @bare.single @commaless)
(import_from_statement "import" @list.rest @optional (dotted_name))
(import_from_statement "import" @list.rest @optional (aliased_import))
(future_import_statement "import" @list.rest @optional)
(return_statement (expression_list) @list @optional @comma.single)
(assignment right: (expression_list) @list @optional @comma.single)
[(for_in_clause) (if_clause)] @break.before

(boolean_operator operator: _ @break.before) @chain @bracketed
(binary_operator operator: _ @break.before) @chain @bracketed
(comparison_operator operators: _ @break.before) @chain @bracketed
(conditional_expression ["if" "else"] @break.before) @chain @bracketed
(concatenated_string (string) @break.before) @chain @bracketed

(assignment right: (_) @value)
(augmented_assignment right: (_) @value)
(return_statement (_) @value)
(assert_statement (_) @value)
(if_statement condition: (_) @value)
(elif_clause condition: (_) @value)
(while_statement condition: (_) @value)
(for_statement right: (_) @value)
[(call) (attribute) (subscript) (identifier) (string) (await) (not_operator) (boolean_operator) (binary_operator)
 (comparison_operator) (conditional_expression) (concatenated_string)] @wrappable
(parenthesized_expression) @parentheses
[(argument_list) (list) (set) (dictionary) (tuple) (list_comprehension) (set_comprehension) (dictionary_comprehension)
 (generator_expression) (parenthesized_expression)] @absorbing

(import_statement . name: [(dotted_name) @module (aliased_import name: (_) @module)]) @import
(import_from_statement module_name: (_) @module) @import
(future_import_statement "__future__" @module) @import
(import_from_statement name: (_) @listed)
(import_from_statement (wildcard_import) @listed)
(future_import_statement name: (_) @listed)
(aliased_import name: (_) @listed.name alias: (_) @listed.alias)
(assignment left: (identifier) @_all right: (_ (string) @listed @quoted) @exports (#eq? @_all "__all__"))

[(call) (attribute) (subscript)] @link @fluent @bracketed
(attribute object: [(call) (subscript)] "." @break.before)
