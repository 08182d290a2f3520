(namespace_definition name: (_) @package) @opening
(namespace_use_declaration (namespace_use_clause . [(name) (qualified_name)] @name alias: (_)? @alias) @item) @statement
(namespace_use_declaration
  (namespace_name) @prefix
  body: (namespace_use_group (namespace_use_clause . [(name) (qualified_name)] @name alias: (_)? @alias) @item)) @statement
(comment) @comment
((name) @located (#any-of? @located "__DIR__" "__FILE__" "__NAMESPACE__"))
