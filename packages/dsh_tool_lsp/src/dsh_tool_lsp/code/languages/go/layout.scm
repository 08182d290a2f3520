[(source_file) (block) (statement_list) (import_spec_list) (field_declaration_list) (const_declaration) (var_spec_list)
 (interface_type)] @block
[(raw_string_literal) (interpreted_string_literal)] @text
(comment) @comment

[(function_declaration) (method_declaration) (type_declaration) (import_declaration (import_spec_list))] @definition
(package_clause) @heading

(import_spec_list (import_spec path: (_) @module) @import)

(field_declaration name: (_) type: (_) @cell.1)
(field_declaration name: (_) tag: (_) @cell.3)
(const_spec type: (_) @cell.1)
(var_spec type: (_) @cell.1)
(const_spec "=" @cell.2)
(var_spec "=" @cell.2)
(keyed_element (_) (_) @cell.1) @row.short
(field_declaration) @row.2
[(const_spec) (var_spec)] @row.3
(import_declaration (import_spec)) @import.fixed
[(function_declaration body: (_) @cell.1) (method_declaration body: (_) @cell.1)] @row.short

(binary_expression operator: ["+" "-" "|" "^"] @operator) @sum
(binary_expression operator: ["*" "/" "%" "<<" ">>" "&" "&^"] @operator) @product
(slice_expression start: (binary_expression) . ":" @operator end: (_))
(slice_expression start: (_) . ":" @operator end: (binary_expression))
(binary_expression left: (_) @operand @operand.first right: (_) @operand)
(call_expression arguments: (argument_list . (_) (_))) @deeper
(_ left: (expression_list . (_) (_)) right: (expression_list . (_) (_))) @deeper
(index_expression operand: (_) @afresh index: (_) @index)
(slice_expression operand: (_) @afresh (_) @index)
(parenthesized_expression) @shallower
(literal_value) @afresh
