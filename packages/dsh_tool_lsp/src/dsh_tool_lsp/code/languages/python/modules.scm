(import_statement name: [(dotted_name) @module (aliased_import name: (_) @module)])
(import_from_statement module_name: (_) @module)
(import_from_statement module_name: (_) @module name: [(dotted_name) @taken (aliased_import name: (_) @taken)])
