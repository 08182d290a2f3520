[(comment) (html_comment) (hash_bang_line)] @comment
[(string_fragment) (regex_pattern)] @string

[(property_identifier) (private_property_identifier)] @member
(nested_type_identifier name: (_) @member)
(call_expression function: (_) @called (#not-match? @called "^(import|require)$"))
(new_expression constructor: (_) @called)
(decorator [(identifier) (member_expression)] @called)
[(type_annotation) (type_arguments) (implements_clause) (type_query)] @as.type
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @shorthand
[(import_statement) (export_clause)] @import
(variable_declarator value: (call_expression function: (identifier) @_load) (#eq? @_load "require")) @import
(decorator) @decoration

(subscript_expression index: [(string) (template_string)] @key.index)
(binary_expression left: (string) @key.index operator: "in")
(pair key: (string) @key.index)
(lookup_type (_) (_) @key.name)
(generic_type name: (_) @_name type_arguments: (_) @key.name (#match? @_name "Pick|Omit|Exclude|Extract|Required|Optional"))
(call_expression
  function: (_) @_function
  arguments: (arguments (string) @key.name)
  (#match? @_function "(spyOn|\\bspy|\\bstub|Reflect\\.\\w+|defineProperty|hasOwn|hasOwnProperty|toRef)$"))
(decorator (call_expression arguments: (arguments (string) @key.name)))
(call_expression
  function: (member_expression property: (_) @_mocker)
  arguments: (arguments . (string) (_) @mock)
  (#any-of? @_mocker "mock" "doMock" "unstable_mockModule" "module"))
