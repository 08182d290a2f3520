[(line_comment) (block_comment)] @comment
[(string_fragment) (multiline_string_fragment) (character_literal)] @string

(field_access field: (_) @member)
(method_invocation object: (_) name: (_) @member)
(method_reference (_) (identifier) @member)
(method_invocation name: (_) @called)
(object_creation_expression type: (_) @called)
(method_reference . (_) @constructed "new")
(type_identifier) @as.type
(import_declaration) @import
[(annotation name: (_) @decorator) (marker_annotation name: (_) @decorator)] @decoration

(annotation name: (_) @_name arguments: (_) @key.name (#not-eq? @_name "SuppressWarnings"))
(method_invocation
  name: (_) @_method
  arguments: (argument_list (string_literal) @key.name)
  (#match? @_method "^(get(Declared)?(Method|Field)|find(Virtual|Static|Special|Getter|Setter|VarHandle)|newUpdater)$"))
