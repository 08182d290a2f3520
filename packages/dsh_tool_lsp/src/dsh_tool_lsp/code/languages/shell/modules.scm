(command
  name: (_) @_loader
  .
  argument: [(word) @module (raw_string) @module.quoted (string (string_content) @module .) (concatenation (word) @module .)]
  (#any-of? @_loader "source" ".")) @all
