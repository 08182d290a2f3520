(class_specifier name: (_)? @name body: (_)) @class
(struct_specifier name: (_)? @name body: (_)) @struct
(union_specifier name: (_)? @name body: (_)) @struct
(enum_specifier name: (_)? @name body: (_)) @enum
(class_specifier (base_class_clause (_) @base)) @derived
(struct_specifier (base_class_clause (_) @base)) @derived
(type_definition declarator: (_) @name) @type
(alias_declaration name: (_) @name) @type
(namespace_definition name: (_) @name) @namespace
(namespace_definition !name) @private

(function_definition
  declarator: [(function_declarator) (pointer_declarator) (reference_declarator) (attributed_declarator)] @name) @function
(function_declarator
  declarator: [
    (identifier) (field_identifier) (qualified_identifier) (destructor_name) (operator_name) (template_function)
  ] @is.function
  parameters: (_) @parameters)
(lambda_expression) @function
(preproc_def name: (_) @name @is.global) @macro
(preproc_function_def name: (_) @name @is.global) @macro
(parameter_list) @signature
(parameter_declaration declarator: (_) @name) @parameter
(optional_parameter_declaration declarator: (_) @name) @parameter
(preproc_params (identifier) @name @parameter)

(declaration declarator: (_) @name) @variable
(field_declaration declarator: (_) @name) @variable
(for_range_loop declarator: (_) @name @variable)
(enumerator name: (_) @name) @variable
(init_declarator declarator: (identifier) @is.function value: (lambda_expression))
(declaration (storage_class_specifier) @_storage declarator: (_) @is.global (#eq? @_storage "extern"))
(declaration declarator: (function_declarator) @is.global)
(declaration (storage_class_specifier) @_storage declarator: (_) @is.private (#eq? @_storage "static"))
(function_definition (storage_class_specifier) @_storage declarator: (_) @is.private (#eq? @_storage "static"))
(declaration declarator: (_) @is.prototype)
(field_declaration declarator: (_) @is.prototype)
(friend_declaration (declaration declarator: (_) @is.use))
; TEST(Suite, Case) { ... } is a macro's use.
(function_definition
  !type
  declarator: (function_declarator declarator: (identifier) @is.doubtful)
  (#match? @is.doubtful "^[A-Z][A-Z0-9_]+$"))

(alias_declaration name: (_) @alias.assigned type: (type_descriptor !declarator) @original)
(type_definition type: (_) @original declarator: (type_identifier) @alias.assigned)
(preproc_def name: (_) @alias.assigned value: (_) @original)

[(preproc_if) (preproc_ifdef)] @condition
(preproc_ifdef name: (_) @_guard . (comment)* . (preproc_def name: (_) @_defined) (#eq? @_guard @_defined)) @unconditional
; A macro before a class or a namespace makes it look like a function with no parameters.
(function_definition declarator: [(identifier) (field_identifier)]) @misread
(ERROR) @misread
(_ "virtual" declarator: (_) @is.virtual)
(function_declarator declarator: (_) @is.virtual (virtual_specifier))

(parameter_declaration [(identifier) (attribute_declaration) (attribute_specifier)] @untyped)
(optional_parameter_declaration [(attribute_declaration) (attribute_specifier) "="] @untyped)
(optional_parameter_declaration declarator: (identifier) @untyped)
(optional_parameter_declaration default_value: (_) @untyped)
(pointer_declarator declarator: (identifier) @untyped)
(pointer_type_declarator declarator: (type_identifier) @untyped)
(array_declarator declarator: (identifier) @untyped)
(function_declarator declarator: (identifier) @untyped)
(reference_declarator (identifier) @untyped)
(variadic_declarator (identifier) @untyped)
((parameter_declaration type: (primitive_type) @_type !declarator) @untyped (#eq? @_type "void"))
