package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/server"
)

// TestRemoteScripts gives each script a server at $URL, which notes the last
// Pith-Base in the file base-sent, and one at $SILENT that never answers.
func TestRemoteScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/remote",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"capture": capture, "exits": exits, "unescape": unescape},
		Setup: func(env *testscript.Env) error {
			views, err := cache.Open(filepath.Join(env.WorkDir, "cache"), cache.Options{})
			if err != nil {
				return err
			}
			env.Defer(func() { _ = views.Close() })
			service, err := server.New(server.Options{Cache: views, Token: "secret"})
			for name, handler := range map[string]http.HandlerFunc{
				"SILENT": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
				"URL": func(w http.ResponseWriter, r *http.Request) {
					_ = os.WriteFile(filepath.Join(env.WorkDir, "base-sent"), []byte(r.Header.Get("Pith-Base")), 0o600)
					service.ServeHTTP(w, r)
				},
			} {
				running := httptest.NewServer(handler)
				env.Defer(running.Close)
				env.Setenv(name, running.URL)
			}
			return err
		},
	})
}

func TestWhichURLsExposeAToken(t *testing.T) {
	for url, want := range map[string]bool{
		"http://127.0.0.2:1": false, "http://[::1]:1": false, "http://LocalHost": false, "https://pith.test": false,
		"http://pith.test": true, "HTTP://192.0.2.1": true, "http://localhost.pith.test": true, "http://127.0.0.1.pith.test": true,
	} {
		if isExposed(url) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}
