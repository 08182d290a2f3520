(package_clause (package_identifier) @package)
(import_spec name: [(package_identifier) @module.alias (dot) @all]? path: (_ (_) @module))
