; The modules that `modules.scm` does not count as imports.
(call_expression
  function: (_) @_loader
  arguments: (arguments . [(string (string_fragment) @specifier) (template_string . (string_fragment) @specifier .)])
  (#match? @_loader "^((vi|vitest|jest|mock)[.](\\w*[mM]ock\\w*|\\w+Actual|module)|require[.]resolve|import[.]meta[.]resolve|proxyquire|rewire)$"))
(module name: (string (string_fragment) @specifier))
(comment) @comment

; A path that leads from the file itself, and to which no resolver adds anything.
(new_expression
  constructor: (identifier) @_class
  arguments: (arguments . (string (string_fragment) @path) . (_) @_base)
  (#eq? @_class "URL")
  (#eq? @_base "import.meta.url"))
(call_expression
  function: (_) @_loader
  arguments: (arguments . [(string (string_fragment) @pattern) (array (string (string_fragment) @pattern))])
  (#match? @_loader "^(import[.]meta[.]glob|require[.]context)$"))
(call_expression
  function: [(import) (identifier)] @_loader
  arguments: (arguments
    . [(template_string . (string_fragment) @pattern . (template_substitution))
       (binary_expression left: (string (string_fragment) @pattern))])
  (#any-of? @_loader "import" "require"))
(pair
  key: (property_identifier) @_key
  value: [(string (string_fragment) @path) (array (string (string_fragment) @path))]
  (#any-of? @_key "templateUrl" "styleUrl" "styleUrls"))

((identifier) @located (#any-of? @located "__dirname" "__filename"))
((member_expression) @located (#match? @located "^import[.]meta[.](url|dirname|filename)$"))
