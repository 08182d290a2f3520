[(source_file) (block) (declaration_list) (match_block)] @block
[(string_literal) (raw_string_literal)] @text
[(token_tree) (type_arguments) (type_parameters)] @verbatim
[(line_comment) (block_comment)] @comment
(attribute_item) @attachment
((attribute_item) @comment.skip (#match? @comment.skip "rustfmt::skip"))

[(function_item) (impl_item) (trait_item) (enum_item) (struct_item body: (_))] @definition

[(arguments) (parameters) (use_list)] @list
(arguments) @narrow
(use_list) @filled
(use_list (scoped_use_list)) @broken
(arguments (closure_expression body: (block)) @hugged .)
(arguments . [(call_expression) (struct_expression)] @hugged .)

(use_declaration argument: (_) @module) @import
(mod_item name: (_) @module !body) @import @reexport
((attribute_item) @_attribute . (_) @import.fixed (#match? @_attribute "macro_use"))
(use_declaration argument: (scoped_use_list list: (use_list (_) @listed)))
