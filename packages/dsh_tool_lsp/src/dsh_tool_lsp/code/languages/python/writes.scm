(assignment left: (_) @given right: (_))
(augmented_assignment left: (_) @given)
(for_statement left: (_) @given)
(for_in_clause left: (_) @given)
(as_pattern_target (_) @given)
(delete_statement (_) @given)
(keyword_argument name: (_) @given)
(call
  function: (identifier) @_setter
  arguments: (argument_list . (_) . (string (string_content) @given))
  (#any-of? @_setter "setattr" "delattr"))
(call
  function: (attribute object: (_) @altered attribute: (_) @_method)
  (#match? @_method "^((append|extend|pop)(left)?|insert|remove|clear|sort|reverse|add|discard|(\\w+_)?update|setdefault|popitem)$"))

(attribute object: (_) @holder attribute: (_) @part) @whole
(subscript value: (_) @holder) @whole
(call function: (attribute attribute: (_) @_picker) @holder (#eq? @_picker "get")) @whole
(pattern_list (_) @part) @whole
(tuple_pattern (_) @part) @whole
(list_pattern (_) @part) @whole
(list_splat_pattern (_) @part) @whole
(expression_list (_) @part) @whole
(tuple (_) @part) @whole
(parenthesized_expression (_) @part) @whole

(decorated_definition
  definition: (class_definition
    body: (block (expression_statement (assignment left: (identifier) @ordered type: (_)) @_field)))
  (#not-match? @_field "ClassVar|KW_ONLY|kw_only=True|init=False"))
(class_definition
  superclasses: (_) @_bases
  body: (block (expression_statement (assignment left: (identifier) @ordered type: (_))))
  (#match? @_bases "\\b(NamedTuple|Struct)\\b"))
(call function: (_) @made arguments: (argument_list) @values)
(keyword_argument) @named
[(list_splat) (dictionary_splat)] @spread
