(import_specification (configurable_uri (uri) @module) "as" (identifier) @alias @takes.module) @import
(import_specification (configurable_uri (uri) @module) (combinator "show" (identifier) @name @takes.name)) @import
(library_export (configurable_uri (uri) @module) (combinator "show" (identifier) @name @takes.name)) @import @passed.on

(combinator "show" (identifier) @part) @wrapper
[(import_specification [(combinator "show") (identifier)] @part) (library_export (combinator "show") @part)] @wrapper
