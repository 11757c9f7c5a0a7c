; The captures are explained in docs/languages.md. Where two patterns say the same of a node, the first counts.

; Layout

[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
[(tuple_expression) (tuple_type)] @block
(attribute_item) @attribute @ignore
(inner_attribute_item) @ignore
[(lifetime) (label)] @ignore
[(block) (closure_expression) (match_arm) (for_expression) (if_expression) (while_expression) (function_type)] @scope

; Definitions

(source_file [(line_comment inner: (_)) (block_comment inner: (_))] @module.doc)
(mod_item name: (_) @name body: (_) @body) @definition.module
(struct_item name: (_) @name body: (field_declaration_list)? @body) @definition.type
(union_item name: (_) @name body: (_) @body) @definition.type
(enum_item name: (_) @name @open body: (_) @body) @definition.type
(trait_item name: (_) @name @open body: (_) @body) @definition.type
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base)) @detail
(type_item name: (_) @name type: (_) @type) @definition.alias
(associated_type name: (_) @name) @definition.alias
(impl_item "impl" @open trait: (_) @base @qualifier type: (_) @owner body: (_) @body) @definition.anonymous
(impl_item !trait type: (_) @owner body: (_) @body) @definition.anonymous
(function_item name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type) @definition.function
(macro_definition name: (_) @name . _ @body) @definition.macro
(macro_rule) @ignore
(const_item name: (_) @name type: (_) @type) @definition.constant @item
(static_item name: (_) @name type: (_) @type) @definition.variable @item
(enum_variant name: (_) @name @open) @definition.constant
(field_declaration name: (_) @name type: (_) @type) @definition.variable

((visibility_modifier) @public (#eq? @public "pub"))
((attribute . (identifier) @public) (#eq? @public "macro_export"))
((attribute) @test (#match? @test "^(\\w+::)*(test|bench|rstest|test_case|wasm_bindgen_test)\\b"))
((attribute) @test.only (#match? @test.only "^cfg\\((all\\()?test\\b"))

; Imports. The rule for Rust takes a use tree apart.

[(use_declaration) (extern_crate_declaration)] @ignore
(use_declaration argument: (_) @source) @import
(mod_item name: (_) @name @alias @ignore !body) @import

; Locals

(let_declaration pattern: (identifier) @name type: (_)? @type value: (_)? @value) @local
((let_declaration pattern: (tuple_struct_pattern type: (_) @_wrapper (identifier) @name) value: (_) @value) @local
  (#any-of? @_wrapper "Some" "Ok"))
((let_condition pattern: (tuple_struct_pattern type: (_) @_wrapper (identifier) @name) value: (_) @value) @local
  (#any-of? @_wrapper "Some" "Ok"))
(parameter pattern: (identifier) @name type: (_) @type) @local
(closure_parameters (identifier) @local)
(for_expression pattern: (identifier) @local)
((match_pattern . (identifier) @local) (#match? @local "^[a-z_]"))
((tuple_struct_pattern type: (_) (identifier) @local) (#match? @local "^[a-z_]"))
(tuple_pattern (identifier) @local)
(slice_pattern (identifier) @local)
(ref_pattern (identifier) @local)
(mut_pattern (identifier) @local)
(reference_pattern (identifier) @local)
(captured_pattern . (identifier) @local)
(field_pattern pattern: (identifier) @local)
(shorthand_field_identifier) @local
(type_parameter name: (_) @name bounds: (trait_bounds . (_) @type)?) @local.type

; Expressions

(scoped_identifier path: (self) @path)
(scoped_type_identifier path: (self) @path)
[(crate) (super)] @path
(identifier) @reference
(type_identifier) @reference.type
(self) @self
(scoped_identifier path: (_) @object @namespace name: (_) @name) @member
(scoped_type_identifier path: (_) @object @namespace name: (_) @name) @member.type
(field_expression value: (_) @object field: (_) @name) @member
((call_expression function: (field_expression value: (_) @inner field: (_) @_method)) @same
  (#any-of? @_method "unwrap" "expect" "clone" "as_ref" "as_mut" "borrow" "borrow_mut" "lock" "map_err"))
(call_expression function: (_) @callee) @call
(macro_invocation macro: (identifier) @callee @macro) @call
(struct_expression name: (_) @inner) @same
(generic_function function: (_) @inner) @same
(try_expression (_) @inner) @same
(await_expression (_) @inner) @same
(reference_expression value: (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(token_tree [(identifier) (self) (crate) (super)] @token)
(token_tree) @tokens

; A type stands for the one whose methods the value has: &C, Box<dyn C>, Result<C, E> and C<T> all do for C.
((generic_type type: [(type_identifier) @_wrapper (scoped_type_identifier name: (_) @_wrapper)]
  type_arguments: (type_arguments . (_) @inner)) @same
  (#any-of? @_wrapper "Box" "Rc" "Arc" "Option" "Result" "RefCell" "Mutex" "Pin"))
(generic_type type: (_) @inner) @same
(generic_type_with_turbofish type: (_) @inner) @same
(reference_type type: (_) @inner) @same
(dynamic_type trait: (_) @inner) @same
(abstract_type trait: (_) @inner) @same
