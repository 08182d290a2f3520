(namespace_definition name: (_) @package !body)
(namespace_use_declaration (namespace_use_clause . (qualified_name (namespace_name) @module (name) @taken)))
(namespace_use_declaration (namespace_use_clause . (name) @module))
(namespace_use_declaration
  (namespace_name) @module
  body: (namespace_use_group (namespace_use_clause . [(name) (qualified_name)] @taken)))
