(package_clause (package_identifier) @package)
(import_spec name: (_)? @alias path: (_ (_) @module)) @item
(import_spec_list) @list
(selector_expression operand: (identifier) @qualifier field: (_) @name)
(qualified_type package: (_) @qualifier name: (_) @name)
((comment) @located (#match? @located "^//go:(embed|generate) "))
((comment) @summary (#match? @summary "^// Package "))
