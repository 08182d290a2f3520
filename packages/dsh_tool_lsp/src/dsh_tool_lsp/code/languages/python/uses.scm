(comment) @comment
(string_content) @string
[(string_start) (type_conversion) (format_specifier)] @sign
(expression_statement . [(string) (concatenated_string)] @documentation .)
(type) @quoted @as.type
(generic_type (identifier) @_name (#eq? @_name "Literal")) @literal
(subscript value: (_) @_name (#match? @_name "(^|\\.)Literal$")) @literal

(attribute attribute: (_) @member)
(dotted_name (identifier) (identifier) @member)
(keyword_pattern . (identifier) @member)
(assignment left: (attribute attribute: (_) @assigned))
(call function: (_) @called)
(decorator [(identifier) (attribute)] @called)
(keyword_argument name: (_) @keyword)
[(import_statement) (import_from_statement)] @import
(decorator . (_) @decorator) @decoration
(decorator (call function: (_) @decorator))
(assignment left: (identifier) @_list right: (_) @exports (#eq? @_list "__all__"))
(augmented_assignment left: (identifier) @_list right: (_) @exports (#eq? @_list "__all__"))
(call function: (attribute object: (identifier) @_list) arguments: (_) @exports (#eq? @_list "__all__"))

(subscript subscript: (string) @key.index)
(assignment left: (identifier) @_list right: (_) @key.name (#match? @_list "^__(all|slots|match_args)__$"))
(augmented_assignment left: (identifier) @_list right: (_) @key.name (#eq? @_list "__all__"))
(call
  function: (_) @_function
  arguments: (_) @key.name
  (#match? @_function "((get|set|has|del)attr(__)?|attrgetter|methodcaller|\\bcast|TypeVar|ForwardRef|__all__\\.\\w+)$"))
(subscript value: (call function: (identifier) @_scope) subscript: (string) @key.name (#any-of? @_scope "globals" "vars"))
(decorator (call arguments: (argument_list (string) @key.name)))
(subscript value: (attribute attribute: (_) @_table) subscript: (string) @key.name (#eq? @_table "__dict__"))
(call function: (_) @_cast arguments: (argument_list . (string) @quoted) (#match? @_cast "(^|\\.)cast$"))
