package toolresult

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// extensions tell a bare file name from a host, a version or a column such as orders.total.
var extensions = strings.Fields(`
	json jsonl ndjson jsonc json5 jsonld geojson topojson har ipynb avsc sarif webmanifest gltf tfstate tfvars tf
	arb resjson code-workspace babelrc eslintrc lock map snap golden tmpl bak orig patch diff
	md mdx markdown rst txt log csv tsv yaml yml toml ini cfg conf config env properties xml html htm css scss svg
	js mjs cjs jsx ts mts cts tsx vue svelte py pyi rb php go mod rs java kt kts scala gradle swift c h cc cpp hpp cs
	dart lua ex exs sh bash zsh ps1 bat sql proto graphql`)

const printer = `(^|[;&(]|-l?c)[ \t'"]*(sudo +)?(cat|bat|head|tail|less|get-content)( +-\S+( +\d+)?)* +['"]?`

var (
	addressPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(https?|wss?)://[^\s"'<>|;]+`) })
	// filePattern finds a file: URI, or a command that prints the file that follows it.
	filePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)\bfile:/|` + printer + `[\w$]*[/\\~.]`)
	})
	// In a command, any word after a printer is a file, and git prints files and their changes.
	commandPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)` + printer + `[\w$]|\bgit( +-C +\S+)? +(show|diff|cat-file)\b`)
	})
	// localPattern finds a path that starts in a file system, and not at the root of an API.
	localPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(~|\.\.?|[A-Za-z]:|/(etc|home|root|Users|usr|var|tmp|opt|srv|mnt|workspace))[/\\]`)
	})
)

// namesFile reports whether an argument, which may be a whole command, names a
// file. In doubt it says yes, which costs tokens and breaks nothing.
func namesFile(argument string) bool {
	if !strings.ContainsAny(argument, `./\`) {
		return false
	}
	argument = addressPattern().ReplaceAllString(argument, "")
	isSeparator := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;|&<>(),=:#?[]{}", r) }
	return slices.ContainsFunc(strings.FieldsFunc(argument, isSeparator), isFileName) || filePattern().MatchString(argument)
}

func isFileName(word string) bool {
	word = strings.TrimRight(word, ".!")
	slash := strings.LastIndexAny(word, `/\`)
	base := strings.ToLower(word[slash+1:])
	dot := strings.LastIndexByte(base, '.')
	if dot < 0 {
		return false
	}
	extension := base[dot+1:]
	startsWithLetter := extension != "" && extension[0] >= 'a' && extension[0] <= 'z'
	switch {
	case slash >= 0:
		return startsWithLetter
	case strings.Contains(base, "@"):
		return false
	case dot == 0 && strings.HasSuffix(base, "rc"):
		return true
	}
	return slices.Contains(extensions, extension)
}
