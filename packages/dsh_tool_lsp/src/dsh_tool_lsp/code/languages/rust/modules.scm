(mod_item name: (_) @module !body)
(use_declaration argument: (identifier) @module)
(use_declaration argument: (use_as_clause path: (identifier) @module alias: (_) @module.alias))
(use_declaration argument: (use_wildcard (_) @module) @all)
(use_declaration
  argument: [
    (scoped_identifier path: (_) @module name: (_) @taken)
    (use_as_clause path: (scoped_identifier path: (_) @module name: (_) @taken))
  ])
; Each list inside a list is an import of its own.
(scoped_use_list path: (_) @module)
(scoped_use_list path: (_) @module list: (use_list [(identifier) @taken (use_as_clause path: (identifier) @taken)]))
(use_list
  [
    (scoped_identifier path: (_) @module name: (_) @taken)
    (use_as_clause path: (scoped_identifier path: (_) @module name: (_) @taken))
    (use_wildcard (_) @module) @all
  ])
