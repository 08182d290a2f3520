[(identifier) (type_identifier)] @word
[(field_access field: (_) @attached) (method_invocation name: (_) @attached)]
