(class_declaration "class" name: (_) @name) @class
(class_declaration "interface" name: (_) @name) @interface
(object_declaration name: (_) @name) @class
(object_literal) @class
(type_alias type: (_) @name) @type
(_
  (delegation_specifiers
    (delegation_specifier
      [
        (user_type (identifier) @base)
        (constructor_invocation (user_type (identifier) @base))
        (explicit_delegation . (user_type (identifier) @base))
      ]))) @derived

(function_declaration name: (_) @name (function_value_parameters) @parameters) @function
[(lambda_literal) (anonymous_function) (secondary_constructor) (getter) (setter)] @function
(block) @scope
(function_value_parameters (parameter . (identifier) @name) @parameter)
(lambda_parameters (_) @name @parameter)
(class_parameter ["val" "var"] . (identifier) @name) @field

(property_declaration [(variable_declaration) (multi_variable_declaration)] @name) @variable
(for_statement [(variable_declaration) (multi_variable_declaration)] @name @variable)
(enum_entry (identifier) @name) @variable

(import (qualified_identifier) @original (identifier) @alias.local)
(type_alias type: (_) @alias.assigned (user_type (identifier) @original))

(function_value_parameters (parameter . (identifier) @untyped ":" @untyped))
(function_value_parameters [(parameter_modifiers) "=" (expression)] @untyped)
