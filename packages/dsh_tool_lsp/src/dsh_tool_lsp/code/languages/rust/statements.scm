(use_declaration argument: (identifier) @module @takes.module) @import
(use_declaration argument: (scoped_identifier path: (_) @module name: (_) @name) @takes.name) @import
(use_declaration argument: (use_as_clause path: (scoped_identifier path: (_) @module name: (_) @name) alias: (_) @alias) @takes.name) @import
(use_declaration argument: (use_as_clause path: (identifier) @module alias: (_) @alias) @takes.module) @import
(use_declaration argument: (use_wildcard (_) @module) @takes.all) @import
(use_declaration argument: (scoped_use_list path: (_) @module)) @import
(use_declaration (visibility_modifier)) @passed.on
; An item of a list, at any depth, belongs to the import around it.
(use_list (identifier) @name @takes.name)
(use_list (scoped_identifier name: (_) @name) @takes.name)
(use_list (use_as_clause path: [(identifier) @name (scoped_identifier name: (_) @name)] alias: (_) @alias) @takes.name)
(use_list (use_wildcard) @takes.all)
(scoped_use_list path: [(identifier) @name (scoped_identifier name: (_) @name)] list: (use_list (self) @takes.name))

[(use_list (_) @part) (scoped_use_list list: (_) @part) (use_declaration argument: (_) @part)] @wrapper
[(block) (declaration_list)] @block
(use_list) @needs.several
(use_list (self) @needs.brackets)
