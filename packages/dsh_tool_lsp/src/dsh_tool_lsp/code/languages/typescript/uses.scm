[(comment) (html_comment) (hash_bang_line)] @comment
(string_fragment) @string
(regex_pattern) @prose
(regex_flags) @sign

[(property_identifier) (private_property_identifier)] @member
(nested_type_identifier name: (_) @member)
(call_expression function: (_) @called (#not-match? @called "^(import|require)$"))
(new_expression constructor: (_) @called)
(decorator [(identifier) (member_expression)] @called)
[(type_identifier) (nested_type_identifier)] @as.type
[(type_annotation) (type_arguments) (implements_clause) (type_query)] @as.type
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @shorthand
[(import_statement) (export_clause)] @import
(variable_declarator value: (call_expression function: (identifier) @_load) (#eq? @_load "require")) @import
(assignment_expression left: (member_expression property: (_) @assigned))
(variable_declarator type: (_) value: (object) @typed)
(public_field_definition type: (_) value: (object) @typed)
[(satisfies_expression (object) @typed) (as_expression (object) @typed (_)) (arguments (object) @typed)]
[(return_statement (object) @typed) (arrow_function body: (parenthesized_expression (object) @typed))]
[(array (object) @typed) (assignment_expression right: (object) @typed)]
(decorator . (_) @decorator) @decoration
(decorator (call_expression function: (_) @decorator))
(export_clause) @exports

(subscript_expression index: [(string) (template_string)] @key.index)
(binary_expression left: (string) @key.index operator: "in")
(pair key: (string) @key.index)
(lookup_type (_) (_) @key.name)
(generic_type name: (_) @_name type_arguments: (_) @key.name (#match? @_name "Pick|Omit|Exclude|Extract|Required|Optional"))
(call_expression
  function: (_) @_function
  arguments: (arguments (string) @key.name)
  (#match? @_function "(Reflect\\.\\w+|defineProperty|hasOwn|hasOwnProperty)$"))
(decorator (call_expression arguments: (arguments (string) @key.name)))
(call_expression
  function: (member_expression property: (_) @_mocker)
  arguments: (arguments . (string) (_) @mock)
  (#any-of? @_mocker "mock" "doMock" "unstable_mockModule" "module"))
(namespace_export) @exports
