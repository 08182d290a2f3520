(namespace_use_declaration
  (namespace_use_clause . (qualified_name (namespace_name) @module (name) @name) alias: (_)? @alias) @takes.name) @import
(namespace_use_declaration (namespace_use_clause . (name) @module alias: (_)? @alias) @takes.module) @import
(namespace_use_declaration
  (namespace_name) @module
  body: (namespace_use_group (namespace_use_clause . (name) @name alias: (_)? @alias) @takes.name)) @import

[(namespace_use_declaration [(namespace_use_clause) (namespace_use_group)] @part) (namespace_use_group (_) @part)] @wrapper
[(property_declaration (property_element) @part) (const_declaration (const_element) @part)] @wrapper
