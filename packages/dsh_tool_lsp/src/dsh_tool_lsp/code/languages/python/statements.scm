(import_statement name: [(dotted_name) @module @takes.module (aliased_import name: (_) @module alias: (_) @alias) @takes.module]) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @name @takes.name) @import
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias) @takes.name) @import
(import_from_statement module_name: (_) @module (wildcard_import) @takes.all) @import
(future_import_statement "__future__" @module name: (dotted_name) @name @takes.name) @import @preamble
((if_statement condition: [(identifier) (attribute)] @guard consequence: (block) @guarded)
  (#match? @guard "(^|[.])TYPE_CHECKING$"))

(assignment left: (identifier) @_list right: (_ (string (string_content) @name) @listed) @list (#eq? @_list "__all__"))
(augmented_assignment left: (identifier) @_list right: (_ (string (string_content) @name) @listed) (#eq? @_list "__all__"))
(module . (comment)* . (expression_statement . (string) .) @opening)
(module (if_statement condition: (comparison_operator . (identifier) @_name)) @closing (#eq? @_name "__name__"))

[(import_statement name: (_) @part) (import_from_statement name: (_) @part) (import_from_statement (wildcard_import) @part)] @wrapper
(future_import_statement name: (_) @part) @wrapper
(decorated_definition definition: (_) @part) @wrapper
(expression_statement . (assignment) @part .) @wrapper
(block (_) @part) @wrapper @never.empty @block
((if_statement condition: [(identifier) (attribute)] @_flag consequence: (block) @part !alternative) @wrapper
  (#match? @_flag "(^|[.])TYPE_CHECKING$"))

(function_definition body: (block) @function.body)
(function_definition body: (block . (expression_statement . (string) .) @function.opening))
(attribute object: (_) @qualifier attribute: (_) @qualified)
(global_statement (identifier) @rebound)
(module (expression_statement (augmented_assignment left: (identifier) @rebound)))
(_ (expression_statement (assignment)) @documented . (expression_statement . (string) .) @documentation)
((call function: (_) @_patcher arguments: (_) @patching) (#match? @_patcher "(^|[.])(patch([.]\\w+)?|setattr)$"))
(module (expression_statement [(call) (augmented_assignment) (assignment left: [(attribute) (subscript)])]) @effect)

; Strings that a type checker reads, outside annotations.
((call function: (_) @_maker arguments: (argument_list . (_) (_) @quoted.type)) (#match? @_maker "(^|[.])(TypeVar|NewType)$"))
((subscript value: (_) @_generic) @quoted.type (#match? @_generic "(^|[.])([A-Z][a-z]\\w*|list|dict|tuple|set|type)$") (#not-match? @_generic "Literal$"))
((assignment type: (_) @_alias right: (_) @quoted.type) (#match? @_alias "TypeAlias"))
