(import_statement name: [(dotted_name) @module (aliased_import name: (_) @module alias: (_) @module.alias)])
(import_from_statement module_name: (_) @module (wildcard_import)? @all)
(import_from_statement module_name: (_) @module name: [(dotted_name) @taken (aliased_import name: (_) @taken)])
