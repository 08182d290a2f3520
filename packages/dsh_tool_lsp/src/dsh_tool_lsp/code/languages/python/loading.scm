(function_definition body: (_) @deferred)
(lambda body: (_) @deferred)
(generator_expression body: (_) @deferred)
(type_alias_statement) @deferred
(function_definition type_parameters: (_) @deferred)
(class_definition type_parameters: (_) @deferred)
(type) @annotation
(future_import_statement name: (_) @defers.annotations (#eq? @defers.annotations "annotations"))
