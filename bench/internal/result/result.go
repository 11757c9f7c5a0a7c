// Package result holds the figures of a benchmark run. Its types marshal to
// the JSON that schemas/bench-report.schema.json describes.
package result

// Schema names the edition of the JSON report.
const Schema = "pith.bench.v1"

// The forms that others are compared with.
const (
	JSON       = "minified JSON"
	PithText   = "Pith text"
	PithBinary = "Pith binary"
)

// Report is one run.
type Report struct {
	Schema     string      `json:"schema"`
	Versions   Versions    `json:"versions"`
	Hardware   Hardware    `json:"hardware"`
	Tokenizers []Tokenizer `json:"tokenizers"`
	KeepLayout bool        `json:"keep_layout"`
	Forms      []Form      `json:"forms"`
	Sets       []Set       `json:"sets"`
	// All sums up the files of every set.
	All     Summary   `json:"all"`
	Losses  []Loss    `json:"losses"`
	Skipped []Skipped `json:"skipped"`
}

// Versions names the code that was measured.
type Versions struct {
	Pith      string            `json:"pith"`
	Format    int               `json:"format"`
	Go        string            `json:"go"`
	Libraries map[string]string `json:"libraries"`
}

// Hardware is where the run took place.
type Hardware struct {
	OS    string `json:"os"`
	Arch  string `json:"arch"`
	CPU   string `json:"cpu"`
	Cores int    `json:"cores"`
}

// Tokenizer identifies a vocabulary.
type Tokenizer struct {
	Name        string `json:"name"`
	Fingerprint string `json:"fingerprint"`
}

// Group says what a form is compared with.
type Group string

const (
	// Text is compared with minified JSON.
	Text Group = "text"
	// Binary is compared with the file as it is.
	Binary Group = "binary"
)

// Check says what decoding a form was seen to give back.
type Check string

// The checks, the strongest first.
const (
	Exact     Check = "exact"
	Values    Check = "values"
	Unchecked Check = "none"
)

// Form is one way to write a view down.
type Form struct {
	Name  string `json:"name"`
	Group Group  `json:"group"`
	Check Check  `json:"check"`
	// Command is set for an outside encoder.
	Command []string `json:"command,omitempty"`
}

// Set is the files of one folder, the graphs of sources, or the samples.
type Set struct {
	Name    string  `json:"name"`
	Files   []File  `json:"files"`
	Summary Summary `json:"summary"`
}

// File is one view and what each form made of it.
type File struct {
	Name     string          `json:"name"`
	SHA256   string          `json:"sha256"`
	Bytes    int             `json:"bytes"`
	Forms    map[string]Cost `json:"forms"`
	Detached Detached        `json:"detached"`
}

// Cost has either an Error or figures. Tokens is by tokenizer.
type Cost struct {
	Error         string         `json:"error,omitempty"`
	Bytes         int            `json:"bytes,omitempty"`
	Tokens        map[string]int `json:"tokens,omitempty"`
	EncodeSeconds float64        `json:"encode_seconds,omitempty"`
	DecodeSeconds float64        `json:"decode_seconds,omitempty"`
}

// Detached is the cost of a text without its opaque IDs. It is no form,
// because it is not lossless and so must not stand beside those that are.
type Detached struct {
	IDs      int            `json:"ids"`
	Bytes    int            `json:"bytes"`
	KeyBytes int            `json:"key_bytes"`
	Tokens   map[string]int `json:"tokens"`
}

// Summary sums up some files.
type Summary struct {
	Files int              `json:"files"`
	Bytes int              `json:"bytes"`
	Forms map[string]Total `json:"forms"`
	// DetachedRatios is by tokenizer, and absent if no file has an opaque ID.
	DetachedRatios map[string]float64 `json:"detached_token_ratios,omitempty"`
}

// Total is a form over some files. A figure is absent unless every file has
// it: leaving out the hard ones would flatter the form.
type Total struct {
	Failures    int                `json:"failures"`
	Bytes       int                `json:"bytes,omitempty"`
	ByteRatio   float64            `json:"byte_ratio,omitempty"`
	Tokens      map[string]int     `json:"tokens,omitempty"`
	TokenRatios map[string]float64 `json:"token_ratios,omitempty"`
	EncodeSpeed float64            `json:"encode_mb_per_s,omitempty"`
	DecodeSpeed float64            `json:"decode_mb_per_s,omitempty"`
}

// Loss is a file on which another form is smaller than Pith's: in tokens if
// Tokenizer is set, and else in the bytes of binary.
type Loss struct {
	Set       string `json:"set"`
	File      string `json:"file"`
	Tokenizer string `json:"tokenizer,omitempty"`
	Pith      int    `json:"pith"`
	Winner    string `json:"winner"`
	Best      int    `json:"best"`
}

// Skipped is an input that was found in a folder and refused.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
