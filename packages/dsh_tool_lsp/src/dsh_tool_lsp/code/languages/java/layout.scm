[(program) (block) (class_body) (interface_body)] @block
(string_literal) @text
[(line_comment) (block_comment)] @comment

[(class_declaration) (interface_declaration) (enum_declaration) (record_declaration)] @definition
(package_declaration) @heading

[(argument_list) (formal_parameters)] @list

(import_declaration [(scoped_identifier) (identifier)] @module) @import
