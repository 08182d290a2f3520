(import_spec name: (_)? @alias path: (_ (_) @module)) @import @takes.module
(import_spec name: (dot) path: (_ (_) @module)) @import @takes.all
(package_clause) @preamble

[(import_spec_list (import_spec) @part) (import_declaration [(import_spec) (import_spec_list)] @part)] @wrapper
[(var_spec_list (var_spec) @part) (var_declaration [(var_spec) (var_spec_list)] @part)] @wrapper
[(const_declaration (const_spec) @part) (type_declaration [(type_spec) (type_alias)] @part)] @wrapper
(field_declaration name: (_) @part) @wrapper

[(block) (if_statement) (for_statement) (expression_case) (type_case) (communication_case)] @block
