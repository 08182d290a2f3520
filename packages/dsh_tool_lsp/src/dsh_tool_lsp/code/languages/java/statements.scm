(import_declaration (scoped_identifier scope: (_) @module name: (_) @name @takes.name) .) @import
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @takes.all) @import
(package_declaration) @preamble

(import_declaration (scoped_identifier name: (_) @part) .) @wrapper
(import_declaration (asterisk) @part) @wrapper
[(field_declaration declarator: (_) @part) (constant_declaration declarator: (_) @part)] @wrapper
(block) @block
((block_comment) @doc.comment
  (#match? @doc.comment "^/[*][*]")
  (#not-match? @doc.comment "@(module|file|fileoverview|packageDocumentation|typedef|callback|import)\\b"))
