; The captures are explained in docs/languages.md. Where two patterns say the same of a node, the first counts.

; Layout

(comment) @comment
(string) @string
(block) @block
(tuple) @block
(decorator (call)) @attribute
(decorated_definition definition: (_) @inner) @wrapper
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

; Definitions

(module . (comment)* . (expression_statement . (string) @module.doc))
(class_definition name: (_) @name body: (_) @body) @definition.type
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base)) @detail
(class_definition body: (block . (expression_statement . (string) @doc))) @detail
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_definition body: (block . (expression_statement . (string) @doc))) @detail
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)]) right: (_) @type)
  @definition.alias
(assignment left: (identifier) @name right: (lambda body: (_) @body)) @definition.function
((assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.constant
  (#match? @name "^_*[A-Z][A-Z0-9_]*$"))
(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.variable
(assignment left: (pattern_list (identifier) @name @definition.variable))

((decorator [(identifier) @stub (attribute attribute: (_) @stub)]) (#eq? @stub "overload"))
((decorated_definition (decorator (attribute attribute: (_) @qualifier)) definition: (_) @detail)
  (#any-of? @qualifier "setter" "deleter"))
((function_definition name: (_) @test.named) (#match? @test.named "^test"))

; Imports and exports

[(import_statement) (import_from_statement) (future_import_statement) (global_statement) (nonlocal_statement)] @ignore
(import_statement name: (dotted_name . (identifier) @source @alias)) @import
(import_statement name: (dotted_name (identifier) (identifier)) @source) @import
(import_statement name: (aliased_import name: (_) @source alias: (_) @alias)) @import
(import_from_statement module_name: (_) @source name: (dotted_name) @name @alias) @import
(import_from_statement module_name: (_) @source name: (aliased_import name: (_) @name alias: (_) @alias)) @import
(import_from_statement module_name: (_) @source (wildcard_import)) @import.all
((assignment left: (identifier) @_all right: (_ (string (string_content) @name @export))) (#eq? @_all "__all__"))
((augmented_assignment left: (identifier) @_all right: (_ (string (string_content) @name @export)))
  (#eq? @_all "__all__"))

; Locals

(typed_parameter . (identifier) @name type: (_) @type) @local
(typed_default_parameter name: (_) @name type: (_) @type) @local
(default_parameter name: (identifier) @local)
(named_expression name: (_) @name value: (_) @value) @local
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @name)) @local
(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(list_splat_pattern (identifier) @local)
(dictionary_splat_pattern (identifier) @local)
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(list_pattern (identifier) @local)
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)
((assignment left: (attribute object: (identifier) @_self attribute: (_) @name) type: (_)? @type right: (_)? @value)
  @property (#eq? @_self "self"))

; Expressions

((call function: (identifier) @_super) @super (#eq? @_super "super"))
(identifier) @reference
(keyword_argument name: (_) @ignore)
(attribute object: (_) @object attribute: (_) @name) @member
(call function: (_) @callee) @call
(decorator [(identifier) (attribute)] @callee) @call
(await (_) @inner) @same
(parenthesized_expression . (_) @inner) @same

; An annotation stands for the class whose methods the value has: "C", Optional[C], C | None and C[T] all do for C.
(type (string (string_content) @inner @reference.type) @same)
((generic_type (identifier) @_wrapper (type_parameter . (_) @inner)) @same
  (#any-of? @_wrapper "Optional" "Type" "type" "Final" "ClassVar" "Annotated"))
((subscript value: (attribute attribute: (_) @_wrapper) subscript: (_) @inner) @same
  (#any-of? @_wrapper "Optional" "Type" "Final" "ClassVar"))
(subscript subscript: (string (string_content) @inner) @same)
(generic_type (identifier) @inner) @same
(type (subscript value: (_) @inner) @same)
(class_definition superclasses: (argument_list (subscript value: (_) @inner) @same))
(binary_operator left: (_) @inner right: (none)) @same
(union_type . (_) @inner (type (none))) @same
