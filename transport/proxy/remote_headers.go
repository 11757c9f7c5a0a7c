package proxy

import (
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/schemas"
)

const (
	headerSession = "Mcp-Session-Id"
	headerVersion = "Mcp-Protocol-Version"
)

var headerName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$") })

// ParseHeaders reads lines of the form "Name: value", and skips blank ones. A
// refusal counts the line and never quotes it, since it may hold a secret.
func ParseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for i, line := range lines {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		name, value, found := strings.Cut(line, ":")
		if !found || !headerName().MatchString(name) || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' && r != '\t' }) {
			return nil, schemas.Errorf(schemas.CodeBadRequest, "header %d is not one line of the form Name: value", i+1)
		}
		header.Add(name, strings.TrimSpace(value))
	}
	return header, nil
}

// mirror is an argument that a tool's schema wants repeated in a header, for gateways to route by.
type mirror struct {
	path   []string
	header string
}

func mirrorsOf(schema *splice.Container, path []string) (mirrors []mirror) {
	const deepest = 16
	if name := schema.Text("x-mcp-header"); len(path) > 0 && headerName().MatchString(name) {
		mirrors = append(mirrors, mirror{path, "Mcp-Param-" + name})
	}
	if len(path) < deepest {
		for _, property := range schema.Object("properties").Items {
			mirrors = append(mirrors, mirrorsOf(splice.Object(property.Value), append(slices.Clip(path), property.Name))...)
		}
	}
	return mirrors
}

// statedVersion returns the protocol that a request names itself, as each does from 2026-07-28 on.
func statedVersion(params *splice.Container) string {
	return params.Object("_meta").Text("io.modelcontextprotocol/protocolVersion")
}

// routingHeaders returns what those protocols repeat of a request in its headers.
func routingHeaders(method string, params *splice.Container, mirrors []mirror) http.Header {
	header := http.Header{}
	header.Set(headerVersion, headerText(statedVersion(params)))
	header.Set("Mcp-Method", headerText(method))
	switch method {
	case methodCall, "prompts/get":
		header.Set("Mcp-Name", headerText(params.Text("name")))
	case "resources/read":
		header.Set("Mcp-Name", headerText(params.Text("uri")))
	}
	for _, m := range mirrors {
		value := params.Get("arguments")
		for _, key := range m.path {
			value = splice.Object(value).Get(key)
		}
		if text := splice.Unquote(value); text != nil {
			header.Set(m.header, headerText(string(text)))
		} else if number, err := strconv.ParseFloat(string(value), 64); err == nil {
			header.Set(m.header, strconv.FormatFloat(number, 'f', -1, 64))
		} else if string(value) == "true" || string(value) == "false" {
			header.Set(m.header, string(value))
		}
	}
	return header
}

// headerText wraps in Base64, as the protocol says, a text that a header would not carry as it is.
func headerText(text string) string {
	const opening, closing = "=?base64?", "?="
	isPlain := text == strings.TrimSpace(text) && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	if isPlain && (!strings.HasPrefix(text, opening) || !strings.HasSuffix(text, closing)) {
		return text
	}
	return opening + base64.StdEncoding.EncodeToString([]byte(text)) + closing
}
