(package_declaration [(identifier) (scoped_identifier)] @package) @opening
(import_declaration "static"? @static [(identifier) (scoped_identifier)] @name (asterisk)? @all) @statement
[(exports_module_directive package: (_) @offered) (opens_module_directive package: (_) @offered)]
[(identifier) (type_identifier)] @word
[(field_access field: (_) @attached) (method_invocation name: (_) @attached)]
(program (_ (modifiers "public") name: (identifier) @public))
(method_invocation
  name: (_) @_loader
  arguments: (argument_list . (string_literal) @located)
  (#match? @_loader "^getResource(AsStream)?$")
  (#not-match? @located "^\"/"))
