[(identifier) (type_identifier) (crate) (self) (super) (metavariable)] @word
(scoped_identifier name: (_) @attached)
(scoped_type_identifier name: (_) @attached)
