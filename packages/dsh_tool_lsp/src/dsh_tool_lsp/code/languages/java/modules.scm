(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (scoped_identifier scope: (_) @module name: (_) @taken) .)
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @all)
