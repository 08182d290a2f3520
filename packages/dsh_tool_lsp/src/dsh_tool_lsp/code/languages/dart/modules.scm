(import_specification (configurable_uri (uri (string_literal) @module.quoted)) "as" (identifier) @module.alias)
(import_specification (configurable_uri (uri (string_literal) @module.quoted)) (combinator "show" (identifier) @taken))
(library_export (configurable_uri (uri (string_literal) @module.quoted)) (combinator "show" (identifier) @taken))
(uri (string_literal) @module.quoted) @all
