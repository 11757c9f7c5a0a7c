; TypeScript and JavaScript. The captures are explained in docs/languages.md.
; Where two patterns say the same of a node, the first counts.

; Layout

(comment) @comment
[(string) (template_string) (regex)] @string
(empty_statement) @block
(decorator) @attribute
(export_statement declaration: (_) @inner) @wrapper @public
(ambient_declaration (_) @inner) @wrapper
(lexical_declaration (variable_declarator) @inner) @wrapper
(variable_declaration (variable_declarator) @inner) @wrapper
(expression_statement (assignment_expression) @inner) @wrapper
[
  (statement_block) (arrow_function) (function_expression) (generator_function) (class) (for_statement)
  (for_in_statement) (catch_clause) (function_type) (constructor_type) (call_signature) (construct_signature)
  (method_signature) (index_signature) (conditional_type)
] @scope

; Types

(class_declaration name: (_) @name @open body: (_) @body) @definition.type
(abstract_class_declaration name: (_) @name @open body: (_) @body) @definition.type
(variable_declarator name: (identifier) @name @open value: (class body: (_) @body)) @definition.type
(export_statement "default" @name @open value: (class !name body: (_) @body)) @definition.type @public
(class name: (_) @name @open body: (_) @body) @definition.type
(class_declaration (class_heritage [(extends_clause value: (_) @base) (implements_clause (_) @base)])) @detail
(abstract_class_declaration (class_heritage [(extends_clause value: (_) @base) (implements_clause (_) @base)])) @detail
(class (class_heritage (extends_clause value: (_) @base))) @detail
(interface_declaration name: (_) @name @open body: (_) @body) @definition.type
(interface_declaration (extends_type_clause type: (_) @base)) @detail
(enum_declaration name: (_) @name @open body: (_) @body) @definition.type
(type_alias_declaration name: (_) @name @open value: (object_type) @body) @definition.type
(type_alias_declaration name: (_) @name value: (_) @type) @definition.alias
(internal_module name: (_) @name body: (_) @body) @definition.module
(module name: (_) @name body: (_) @body) @definition.module
(object) @definition.anonymous @open

; Functions

(function_declaration name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(function_signature name: (_) @name @stub return_type: (_)? @type) @definition.function
(method_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(method_definition "set" @qualifier) @detail
(abstract_method_signature name: (_) @name return_type: (_)? @type) @definition.function
(class_body (method_signature name: (_) @name @stub return_type: (_)? @type) @definition.function)
(interface_body (method_signature name: (_) @name return_type: (_)? @type) @definition.function)
(type_alias_declaration value: (object_type (method_signature name: (_) @name return_type: (_)? @type)
  @definition.function))
(variable_declarator name: (identifier) @name value: [
  (arrow_function return_type: (_)? @type body: (_) @body)
  (function_expression return_type: (_)? @type body: (_) @body)
  (generator_function body: (_) @body)]) @definition.function
(public_field_definition name: (_) @name value: [
  (arrow_function return_type: (_)? @type body: (_) @body) (function_expression body: (_) @body)]) @definition.function
(pair key: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  @definition.function
(export_statement "default" @name value: [
  (arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)])
  @definition.function @public

; module.exports = function, exports.f = function, and Owner.prototype.f = function
((assignment_expression left: (member_expression object: (_) @_object property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function @public
  (#any-of? @_object "module" "exports" "module.exports"))
(assignment_expression left: (member_expression object: (_) @owner property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function

; Tests: it("…", f), test.skip("…", f) and describe.each(rows)("…", f)

((call_expression function: (_) @_runner
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)])) @definition.suite
  (#match? @_runner "^(describe|suite|context|test\\.describe)(\\.(only|skip|each|concurrent|serial|skipIf|runIf)\\b|$)"))
((call_expression function: (_) @_runner
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)])) @definition.test
  (#match? @_runner "^(it|test|specify|Deno\\.test)(\\.(only|skip|each|concurrent|serial|failing|skipIf|runIf)\\b|$)"))

; Values

(lexical_declaration "const"
  (variable_declarator name: (identifier) @name type: (_)? @type value: (_)? @value) @definition.constant)
(variable_declarator name: (identifier) @name type: (_)? @type value: (_)? @value) @definition.variable
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.variable
(interface_body (property_signature name: (_) @name type: (_)? @type) @definition.variable)
(type_alias_declaration value: (object_type (property_signature name: (_) @name type: (_)? @type) @definition.variable))
(enum_body name: (_) @name @definition.constant)
(enum_assignment name: (_) @name) @definition.constant

((accessibility_modifier) @private (#eq? @private "private"))
(private_property_identifier) @private

; Imports and exports. The source's default export is its member "default".

(import_statement) @ignore
(import_statement source: (_) @source) @import
(import_statement (import_clause (identifier) @alias) source: (_) @source) @import.default
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @source) @import
(import_statement (import_clause (named_imports (import_specifier name: (_) @name @alias !alias))) source: (_) @source)
  @import
(import_statement (import_clause (named_imports (import_specifier name: (_) @name alias: (_) @alias)))
  source: (_) @source) @import
(import_require_clause (identifier) @alias source: (_) @source) @import
((variable_declarator
  name: [
    (identifier) @alias
    (object_pattern (shorthand_property_identifier_pattern) @name @alias)
    (object_pattern (pair_pattern key: (_) @name value: (identifier) @alias))]
  value: [
    (call_expression function: (_) @_require arguments: (arguments . (string) @source))
    (await_expression (call_expression function: (_) @_require arguments: (arguments . (string) @source)))])
  @import @ignore (#any-of? @_require "require" "import"))
((variable_declarator name: (identifier) @alias value: (member_expression
  object: (call_expression function: (_) @_require arguments: (arguments . (string) @source)) property: (_) @name))
  @import @ignore (#eq? @_require "require"))

(export_clause) @ignore
(export_statement (export_clause (export_specifier name: (_) @name @alias !alias)) source: (_) @source) @reexport
(export_statement (export_clause (export_specifier name: (_) @name alias: (_) @alias)) source: (_) @source) @reexport
(export_statement (namespace_export (_) @alias @ignore) source: (_) @source) @reexport
(export_statement "*" source: (_) @source) @reexport.all
(export_statement (export_clause (export_specifier name: (_) @name !alias) @export) !source)
(export_statement (export_clause (export_specifier name: (_) @inner alias: (_) @name) @export) !source)
(export_statement "default" @name declaration: (_ name: (_) @inner)) @export
(export_statement "default" @name value: (_) @value) @export
((assignment_expression left: (member_expression object: (_) @_object property: (_) @name) right: (_) @value) @export
  (#any-of? @_object "module" "exports" "module.exports"))

; Locals

(required_parameter pattern: (identifier) @name type: (_)? @type) @local
(optional_parameter pattern: (identifier) @name type: (_)? @type) @local
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_) @type) @property
(arrow_function parameter: (_) @local)
(function_expression name: (_) @ignore)
(catch_clause parameter: (identifier) @local)
(for_in_statement left: (identifier) @local)
(index_signature name: (_) @local)
(shorthand_property_identifier_pattern) @local
(pair_pattern value: (identifier) @local)
(array_pattern (identifier) @local)
(rest_pattern (identifier) @local)
(assignment_pattern left: (identifier) @local)
(type_parameter name: (_) @name constraint: (constraint (_) @type)?) @local.type
(mapped_type_clause name: (_) @local.type)
(infer_type . (type_identifier) @local.type)
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @property
(shorthand_property_identifier) @name @value @property @reference
(pair key: (property_identifier) @name value: [(identifier) (member_expression) (object)] @value) @property

; Expressions

(identifier) @reference
(type_identifier) @reference.type
[(this) (this_type)] @self
(super) @super
((member_expression object: (_) @inner property: (_) @_prototype) @same (#eq? @_prototype "prototype"))
(member_expression object: (_) @object property: (_) @name) @member
(nested_type_identifier module: (_) @object name: (_) @name) @member.type
(call_expression function: (_) @callee) @call
(new_expression constructor: (_) @callee) @call
(await_expression (_) @inner) @same
(non_null_expression (_) @inner) @same
(parenthesized_expression . (_) @inner) @same
(satisfies_expression . (_) @inner) @same
(as_expression . (_) @inner "const") @same
(as_expression (_) @inner .) @same

; A type stands for the class whose methods the value has: Promise<C>, C | undefined and C<T> all do for C.
(type_annotation (_) @inner) @same
((generic_type name: (_) @_wrapper type_arguments: (type_arguments . (_) @inner)) @same
  (#any-of? @_wrapper "Promise" "Readonly" "Partial" "Required" "NonNullable"))
(generic_type name: (_) @inner) @same
(union_type . (_) @inner (literal_type [(null) (undefined)])) @same
