(import_statement name: [(dotted_name) @module (aliased_import name: (_) @module alias: (_) @module.alias)])
(import_from_statement module_name: (_) @module (wildcard_import)? @all)
(import_from_statement module_name: (_) @module name: [(dotted_name) @taken (aliased_import name: (_) @taken)])
(module (import_statement name: [(dotted_name) @module (aliased_import name: (_) @module)]) @eager)
(module (import_from_statement module_name: (_) @module) @eager)
(if_statement
  condition: [(identifier) (attribute)] @_flag
  consequence: (block
    [(import_statement name: [(dotted_name) @module (aliased_import name: (_) @module)])
     (import_from_statement module_name: (_) @module)] @for.types)
  (#match? @_flag "(^|[.])TYPE_CHECKING$"))
