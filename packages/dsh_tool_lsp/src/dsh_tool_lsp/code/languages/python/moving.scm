(import_from_statement module_name: (_) @module) @statement
(import_from_statement name: [(dotted_name) @name (aliased_import name: (_) @name alias: (_) @alias)] @item) @statement
(import_statement name: [(dotted_name) @name (aliased_import name: (_) @name alias: (_) @alias)] @item) @statement

((string_content) @relative (#match? @relative "^[.]+_?[A-Za-z][A-Za-z0-9_.]*$"))
(call
  function: (_) @_loader
  arguments: (argument_list . (string (string_content) @loaded) . [(identifier) @anchor (keyword_argument value: (_) @anchor)])
  (#match? @_loader "import_module$"))
((identifier) @located (#eq? @located "__file__"))
