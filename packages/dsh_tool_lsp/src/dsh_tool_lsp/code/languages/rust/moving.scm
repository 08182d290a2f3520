(mod_item (visibility_modifier)? @visibility name: (_) @declared !body) @line
(mod_item name: (_) @inline body: (_) @body)
[(attribute_item) (line_comment outer: (_)) (block_comment outer: (_))] @lead
[(inner_attribute_item) (line_comment inner: (_)) (block_comment inner: (_))] @opening
(source_file (_ (visibility_modifier)? @visibility name: (_) @named) @top)
(source_file (function_item name: (_) @function))
(visibility_modifier) @restriction

(use_declaration (visibility_modifier)? @visibility argument: (_) @argument) @statement
(scoped_use_list path: (_) @prefix list: (_) @list)
(use_list (_) @item (#not-match? @item "^/[/*]")) @items
(use_as_clause path: (_) @renamed alias: (_) @alias)
(use_wildcard) @all

((attribute_item) @located (#match? @located "^#\\[\\s*path\\b"))
(macro_invocation macro: (identifier) @located (#any-of? @located "include" "include_str" "include_bytes"))
