; The captures are explained in docs/languages.md. Where two patterns say the same of a node, the first counts.

; Layout

[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
[(annotation) (marker_annotation)] @attribute
(field_declaration declarator: (_) @inner) @wrapper
(constant_declaration declarator: (_) @inner) @wrapper
[
  (block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)
  (switch_block)
] @scope

; Definitions

(class_declaration name: (_) @name body: (_) @body) @definition.type
(class_declaration [(superclass (_) @base) (super_interfaces (type_list (_) @base))]) @detail
(interface_declaration name: (_) @name @open body: (_) @body) @definition.type
(interface_declaration (extends_interfaces (type_list (_) @base))) @detail
(enum_declaration name: (_) @name body: (_) @body) @definition.type
(enum_declaration (super_interfaces (type_list (_) @base))) @detail
(record_declaration name: (_) @name body: (_) @body) @definition.type
(record_declaration (super_interfaces (type_list (_) @base))) @detail
(record_declaration parameters: (formal_parameters
  (formal_parameter type: (_) @type name: (_) @name @public) @definition.variable))
(annotation_type_declaration name: (_) @name @open body: (_) @body) @definition.type
(annotation_type_element_declaration type: (_) @type name: (_) @name) @definition.function
(object_creation_expression type: (_) @base (class_body) @body @definition.anonymous)
(enum_constant body: (_) @body @definition.anonymous)
(enum_constant name: (_) @name @public body: (_)? @body) @definition.constant
(method_declaration type: (_) @type name: (_) @name body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name body: (_) @body) @definition.constructor
(compact_constructor_declaration name: (_) @name body: (_) @body) @definition.constructor
(method_declaration parameters: (formal_parameters [
  (formal_parameter type: (_) @parameter) (spread_parameter (_) @parameter . (variable_declarator))])) @detail
(constructor_declaration parameters: (formal_parameters [
  (formal_parameter type: (_) @parameter) (spread_parameter (_) @parameter . (variable_declarator))])) @detail
(field_declaration (modifiers "static" "final") type: (_) @type
  declarator: (variable_declarator name: (_) @name) @definition.constant)
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name) @definition.variable)
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name) @definition.constant)

(modifiers ["public" "protected"] @public)
(modifiers "private" @private)
([(marker_annotation name: (_) @test) (annotation name: (_) @test)]
  (#match? @test "(^|\\.)(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)$"))
((method_declaration (modifiers "public") name: (_) @test.named) (#match? @test.named "^test"))

; Imports

[(package_declaration) (import_declaration) (module_declaration)] @ignore
(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration (scoped_identifier scope: (_) @source name: (_) @name @alias) . ";") @import
(import_declaration [(identifier) (scoped_identifier)] @source (asterisk)) @import.all

; Locals

((local_variable_declaration type: (_) @_type declarator: (variable_declarator name: (_) @name value: (_) @value) @local)
  (#eq? @_type "var"))
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @name) @local)
(formal_parameter type: (_) @type name: (_) @name) @local
(spread_parameter (variable_declarator name: (_) @local))
(catch_formal_parameter (catch_type . (_) @type) name: (_) @name) @local
(resource type: (_) @type name: (_) @name) @local
(enhanced_for_statement type: (_) @type name: (_) @local)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern (_) @type (identifier) @local)
(lambda_expression parameters: (identifier) @local)
(inferred_parameters (identifier) @local)
(type_parameter (type_identifier) @name (type_bound . (_) @type)?) @local.type

; Expressions

(method_invocation object: (_) @object name: (_) @name @member)
(identifier) @reference
[(type_identifier) (integral_type) (floating_point_type) (boolean_type)] @reference.type
(this) @self
(super) @super
(element_value_pair key: (_) @ignore)
(field_access object: (_) @object field: (identifier) @name) @member
(scoped_type_identifier . (_) @object (type_identifier) @name .) @member.type
(method_reference . (_) @object (identifier) @name) @member
(method_invocation name: (_) @callee) @call
(method_invocation arguments: (argument_list (expression) @argument)) @arguments
(object_creation_expression type: (_) @callee) @call
(object_creation_expression arguments: (argument_list (expression) @argument)) @arguments
(explicit_constructor_invocation constructor: (_) @callee) @call
(explicit_constructor_invocation arguments: (argument_list (expression) @argument)) @arguments
(argument_list (string_literal) @literal.String)
(argument_list (class_literal) @literal.Class)
(argument_list [(true) (false)] @literal.boolean)
(generic_type . (_) @inner) @same
(cast_expression type: (_) @inner) @same
(parenthesized_expression (_) @inner) @same
