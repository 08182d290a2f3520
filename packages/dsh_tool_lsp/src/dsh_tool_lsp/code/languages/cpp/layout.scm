[(translation_unit) (compound_statement) (declaration_list) (field_declaration_list)] @block
[(string_literal) (raw_string_literal)] @text
(comment) @comment

(function_definition) @definition

[(argument_list) (parameter_list)] @list

(preproc_include path: (_) @module) @import
