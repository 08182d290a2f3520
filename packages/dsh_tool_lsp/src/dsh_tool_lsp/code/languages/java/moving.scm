(package_declaration [(identifier) (scoped_identifier)] @package) @opening
(import_declaration "static"? @static [(identifier) (scoped_identifier)] @name (asterisk)? @all) @statement
[(exports_module_directive package: (_) @offered) (opens_module_directive package: (_) @offered)]
(program (_ (modifiers "public") name: (identifier) @public))
(method_invocation
  name: (_) @_loader
  arguments: (argument_list . (string_literal) @located)
  (#match? @_loader "^getResource(AsStream)?$")
  (#not-match? @located "^\"/"))
