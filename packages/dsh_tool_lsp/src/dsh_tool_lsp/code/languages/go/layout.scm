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
