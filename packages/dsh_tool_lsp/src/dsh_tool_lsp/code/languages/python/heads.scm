(function_definition body: (_) @body)
(class_definition body: (_) @body)
(assignment right: [(dictionary) (set)] @aside)
(comment) @aside
((decorated_definition (decorator) @_decorator) @modifier.checked (#match? @_decorator "runtime_checkable$"))
(function_definition return_type: (_)) @modifier.typed
(function_definition parameters: (parameters [(typed_parameter) (typed_default_parameter)])) @modifier.typed
(parameters [(identifier) (typed_parameter . (identifier))] @required)
