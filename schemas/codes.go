package schemas

// Code names a kind of refusal. docs/errors.md explains each one.
type Code string

// Codes for input that is not a view.
const (
	CodeEmptyInput      Code = "empty-input"
	CodeNotUnicode      Code = "not-unicode"
	CodeCompressed      Code = "compressed-input"
	CodeIsProjection    Code = "is-projection"
	CodeJSONSyntax      Code = "json-syntax"
	CodeJSONTruncated   Code = "json-truncated"
	CodeJSONComment     Code = "json-comment"
	CodeJSONComma       Code = "json-trailing-comma"
	CodeJSONSingleQuote Code = "json-single-quote"
	CodeJSONNotFinite   Code = "json-not-finite"
	CodeMarkdownFence   Code = "markdown-fence"
)

// Codes for exceeded [Limits].
const (
	CodeViewTooLarge Code = "view-too-large"
	CodeTooDeep      Code = "too-deep"
	CodeFieldTooLong Code = "field-too-long"
)

// Codes for a projection that cannot be replayed.
const (
	CodeNotProjection  Code = "not-projection"
	CodeUnknownVersion Code = "unknown-version"
	CodeUnknownField   Code = "unknown-field"
	CodeBadHeader      Code = "bad-header"
	CodeBadLegend      Code = "bad-legend"
	CodeSyntax         Code = "syntax"
	CodeTruncated      Code = "truncated"
	CodeTrailingBytes  Code = "trailing-bytes"
	CodeBadShape       Code = "bad-shape"
	CodeUnknownShape   Code = "unknown-shape"
	CodeDuplicateShape Code = "duplicate-shape"
	CodeUnusedShape    Code = "unused-shape"
	CodeBadRow         Code = "bad-row"
	CodeBadHandle      Code = "bad-handle"
	CodeUnknownHandle  Code = "unknown-handle"
	CodeEntryOrder     Code = "entry-order"
	CodeDuplicateEntry Code = "duplicate-entry"
	CodeUnusedEntry    Code = "unused-entry"
	CodeCyclicEntry    Code = "cyclic-entry"
	CodeBadLayout      Code = "bad-layout"
	CodeCountMismatch  Code = "count-mismatch"
	CodeExpansion      Code = "expansion"
	CodeSizeMismatch   Code = "size-mismatch"
	CodeDigestMismatch Code = "digest-mismatch"
	CodeUnknownStream  Code = "unknown-stream"
	CodeBadStream      Code = "bad-stream"
	CodeBadReference   Code = "bad-reference"
	CodeMissingBase    Code = "missing-base"
	CodeWrongBase      Code = "wrong-base"
	CodeMissingKey     Code = "missing-key"
	CodeWrongKey       Code = "wrong-key"
	CodeBadKey         Code = "bad-key"
)

// Codes for a text that does not come next in a conversation.
const (
	CodeMissingText Code = "missing-text"
	CodeTextOrder   Code = "text-order"
	CodeForeignText Code = "foreign-text"
)

// Codes for a sound projection that is not the one the caller expected.
const (
	CodeWrongProfile  Code = "wrong-profile"
	CodeWrongRoot     Code = "wrong-root"
	CodeWrongRevision Code = "wrong-revision"
	CodeWrongDigest   Code = "wrong-digest"
)

// Codes for a request that cannot be carried out.
const (
	CodeBadDigest        Code = "bad-digest"
	CodeBadBinding       Code = "bad-binding"
	CodeUnknownEncoding  Code = "unknown-encoding"
	CodeUnknownTokenizer Code = "unknown-tokenizer"
	CodeIO               Code = "io"
	CodeBinaryToTerminal Code = "binary-to-terminal"
	CodeWouldOverwrite   Code = "would-overwrite"
	CodeWordTooLong      Code = "word-too-long"
	CodeSelfCheck        Code = "self-check"
	CodeNoHandles        Code = "no-handles"
)

// Codes for a Hugging Face tokenizer.json.
const (
	CodeBadTokenizer         Code = "bad-tokenizer"
	CodeUnsupportedTokenizer Code = "unsupported-tokenizer"
)

// Codes for Semaprax's wires.
const (
	CodeSemapraxLimit Code = "semaprax-limit"
	CodeNotEncodable  Code = "not-encodable"
	CodeNotCanonical  Code = "not-canonical"
)

// Codes for an exchange between two ends.
const (
	CodeNoCommonOffer Code = "no-common-offer"
)

// Codes for an HTTP client, and for what both HTTP ends read.
const (
	CodeUnknownMediaType Code = "unknown-media-type"
	CodeBadToken         Code = "bad-token"
	CodeBadURL           Code = "bad-url"
	CodeUnreachable      Code = "unreachable"
	CodeBadResponse      Code = "bad-response"
)

// Codes for the HTTP service and its cache.
const (
	CodeBadRequest    Code = "bad-request"
	CodeUnknownRoute  Code = "unknown-route"
	CodeWrongMethod   Code = "wrong-method"
	CodeUnauthorized  Code = "unauthorized"
	CodeForeignOrigin Code = "foreign-origin"
	CodeSlowRequest   Code = "slow-request"
	CodeBusy          Code = "busy"
	CodeWrongTag      Code = "wrong-tag"
	CodeUnknownView   Code = "unknown-view"
	CodeUnknownText   Code = "unknown-text"
	CodeCacheFull     Code = "cache-full"
	CodeCacheDown     Code = "cache-unavailable"
	CodeInternal      Code = "internal"
)

// Codes for the reading test.
const (
	CodeNoQuestions Code = "no-questions"
	CodeNoAnswers   Code = "no-answers"
	CodeBadQuizKey  Code = "bad-quiz-key"
)

// Codes for sources, graphs and views.
const (
	CodeUnknownSource  Code = "unknown-source"
	CodeBadSource      Code = "bad-source"
	CodeBadGraph       Code = "bad-graph"
	CodeDuplicateID    Code = "duplicate-id"
	CodeUnknownProfile Code = "unknown-profile"
	CodeBadQuery       Code = "bad-query"
	CodeUnknownRoot    Code = "unknown-root"
	CodeAmbiguousRoot  Code = "ambiguous-root"
	CodeHandleAsID     Code = "handle-as-id"
	CodeNoMatch        Code = "no-match"
	CodeBudgetTooSmall Code = "budget-too-small"
	CodeStaleRevision  Code = "stale-revision"
	CodeForgedView     Code = "forged-view"
	CodeCannotRemake   Code = "cannot-regenerate"
	CodeBadModelLock   Code = "bad-model-lock"
	CodeDanglingClaim  Code = "dangling-claim"
	CodeUnclaimedRule  Code = "unclaimed-rule"
)

// Codes for propositional conditions.
const (
	CodeLogicSyntax     Code = "logic-syntax"
	CodeLogicQuantifier Code = "logic-quantifier"
	CodeLogicPredicate  Code = "logic-predicate"
	CodeLogicBudget     Code = "logic-budget"
	CodeLogicKey        Code = "logic-key"
)

// Codes for the tools of the MCP server, the proxy and a model's request.
const (
	CodeUnknownRevision  Code = "unknown-revision"
	CodeUnknownCursor    Code = "unknown-cursor"
	CodeProjectionInCall Code = "projection-in-call"
	CodeBadPattern       Code = "bad-pattern"
	CodeNotMessages      Code = "not-messages"
)

// Codes for dictionaries and streams.
const (
	CodeBadDictionary     Code = "bad-dictionary"
	CodeMissingDictionary Code = "missing-dictionary"
	CodeWrongDictionary   Code = "wrong-dictionary"
	CodeWrongPiece        Code = "wrong-piece"
	CodeMissingEnd        Code = "missing-end"
)
