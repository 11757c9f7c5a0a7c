package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/internal/atomicfile"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/schemas"
)

const (
	tokenVariable  = "PITH_TOKEN"
	mostTokenBytes = 8 << 10
)

// tokenFlag names the file that holds the bearer token. No flag takes the token
// itself, because other users can read a command line.
type tokenFlag struct{ optional }

func addTokenFlag(command *cobra.Command) *tokenFlag {
	flag := new(tokenFlag)
	command.Flags().Var(flag, "token-file", "read the bearer token from `FILE`, not from $"+tokenVariable)
	return flag
}

// read returns the token of the file or else of the environment, or "" if there is none.
func (t *tokenFlag) read() (string, error) {
	if t.value == nil {
		if text := os.Getenv(tokenVariable); text != "" {
			return parseToken("$"+tokenVariable, text)
		}
		return "", nil
	}
	if *t.value == "" {
		return "", misuse("the file name for --token-file is empty")
	}
	origin := "--token-file " + table.Name(*t.value)
	text, err := readTokenFile(*t.value)
	if err != nil {
		return "", fmt.Errorf("%s: %w", origin, err)
	}
	return parseToken(origin, text)
}

func readTokenFile(path string) (string, error) {
	input.Note(path)
	file, err := os.Open(path)
	if err != nil {
		return "", input.IOError(err)
	}
	defer func() { _ = file.Close() }()
	// Room for UTF-16, which PowerShell writes.
	data, err := io.ReadAll(io.LimitReader(file, 2*mostTokenBytes+4))
	if err != nil {
		return "", input.IOError(err)
	}
	if text, err := input.Text(data); err == nil {
		data = text
	}
	return string(data), nil
}

// parseToken never shows the text, which is a secret.
func parseToken(origin, text string) (string, error) {
	token := strings.TrimSpace(text)
	var cause string
	switch {
	case len(text) > mostTokenBytes:
		cause = fmt.Sprintf("the token is longer than %d bytes", mostTokenBytes)
	case token == "":
		cause = "the token is empty"
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		cause = "the token must be one line of printable ASCII, without spaces"
	default:
		return token, nil
	}
	return "", fmt.Errorf("%s: %w", origin, &schemas.Error{Code: schemas.CodeBadToken, Cause: cause, Offset: schemas.NoOffset})
}

// ownTokenPath names the file for the token of the user's own server on a loopback port.
func ownTokenPath(port string) (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", input.IOError(err)
	}
	return filepath.Join(dir, "pith", "token-"+port), nil
}

// findOwnToken returns "" unless the port has a token that only the user can read.
func findOwnToken(port string) string {
	path, err := ownTokenPath(port)
	if err != nil {
		return ""
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return ""
	}
	text, _ := os.ReadFile(path)
	token, _ := parseToken(path, string(text))
	return token
}

// ownToken makes a token for one run of a server. One that lasted could be
// caught by whoever takes the port between two runs.
func ownToken(port string) (token, path string, err error) {
	if path, err = ownTokenPath(port); err != nil {
		return "", "", err
	}
	token = rand.Text()
	_ = os.Remove(path) // a new file would take its mode
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = atomicfile.Write(path, []byte(token+"\n"), 0o600)
	}
	if err != nil {
		return "", "", input.IOError(err)
	}
	return token, path, nil
}
