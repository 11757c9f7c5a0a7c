//go:build unix

package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/pith/pith/schemas"
)

// served is a process of pith serve on a free loopback port.
type served struct {
	*exec.Cmd
	url    string
	log    *bufio.Scanner
	client *http.Client
}

func stopOn(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startServe runs the server in dir, which holds its cache, after some commands of the shell.
func startServe(t *testing.T, dir, prelude string, args ...string) *served {
	t.Helper()
	script := prelude + "\n" + `exec pith serve --listen 127.0.0.1:0 --log-format json "$@"`
	s := &served{Cmd: exec.Command("sh", append([]string{"-c", script, "sh"}, args...)...), client: &http.Client{Transport: &http.Transport{}}}
	s.Dir, s.Env = dir, append(os.Environ(), "PITH_TOKEN=", "PITH_CACHE="+dir, "HOME="+dir, "XDG_CONFIG_HOME=")
	log, err := s.StderrPipe()
	stopOn(t, err)
	stopOn(t, s.Start())
	t.Cleanup(s.kill)
	s.log = bufio.NewScanner(log)
	s.log.Scan()
	var first struct{ URL string }
	if json.Unmarshal(s.log.Bytes(), &first) != nil || first.URL == "" {
		t.Fatalf("the server said %q", s.log.Text())
	}
	s.url = first.URL
	return s
}

func (s *served) kill() {
	_ = s.Process.Kill()
	_ = s.Wait()
	s.client.CloseIdleConnections()
}

// ask posts a body, or gets if there is none. The status is 0 if no whole response came.
func (s *served) ask(path string, body []byte, headers ...string) (int, []byte) {
	request, _ := http.NewRequest(http.MethodGet, s.url+path, bytes.NewReader(body))
	if body != nil {
		request.Method = http.MethodPost
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, []byte(err.Error())
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return 0, []byte(err.Error())
	}
	return response.StatusCode, body
}

func pathOfView(view []byte) string {
	return "/v1/views/" + schemas.Sum(schemas.Binding{}, view).String()
}

func numberedView(n int) []byte {
	return fmt.Appendf(nil, `[%d,"%s"]`, n, strings.Repeat("x", n*7919%100_000))
}

func TestServeLosesNothingToSIGKILL(t *testing.T) {
	kills := 4
	if os.Getenv("PITH_TEST_FULL") != "" {
		kills = 50
	}
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	var sent, stored atomic.Int64
	var acknowledged sync.Map
	for range kills {
		s, enough := startServe(t, dir, ""), stored.Load()+4+random.Int64N(16)
		var writers sync.WaitGroup
		for range 8 {
			writers.Go(func() {
				for range 100 {
					n := int(sent.Add(1))
					status, body := s.ask("/v1/views", numberedView(n))
					if status != http.StatusCreated {
						if status != 0 {
							t.Errorf("storing gives %d %s", status, body)
						}
						return
					}
					acknowledged.Store(n, true)
					if stored.Add(1) == enough { // the other writers are at work
						_ = s.Process.Kill()
					}
				}
			})
		}
		writers.Wait()
		s.kill()
	}
	s := startServe(t, dir, "")
	for n := 1; n <= int(sent.Load()); n++ {
		_, promised := acknowledged.Load(n)
		status, body := s.ask(pathOfView(numberedView(n)), nil)
		whole := status == http.StatusOK && bytes.Equal(body, numberedView(n))
		if !whole && (promised || status != http.StatusNotFound || bytes.Contains(body, []byte("damaged"))) {
			t.Errorf("view %d (acknowledged: %v) gives %d %.200q", n, promised, status, body)
		}
	}
	drafts, _ := os.ReadDir(filepath.Join(dir, "serve", "drafts"))
	t.Logf("%d kills: %d views sent, %d acknowledged, %d writes cut short", kills, sent.Load(), stored.Load(), len(drafts))
	if stored.Load() < int64(4*kills) {
		t.Error("too few views were stored")
	}
}

func TestServeSaysWhenTheDiskIsFull(t *testing.T) {
	dir := t.TempDir()
	s, large := startServe(t, dir, "ulimit -f 16"), numberedView(10)
	if status, body := s.ask("/v1/views", large); status != http.StatusInsufficientStorage || !bytes.Contains(body, []byte(`"code":"cache-full"`)) {
		t.Errorf("got %d %s", status, body)
	}
	for _, pattern := range []string{"drafts/*", "*/*/*"} {
		if left, _ := filepath.Glob(filepath.Join(dir, "serve", pattern)); len(left) > 0 {
			t.Errorf("%q is left behind", left)
		}
	}
	encoded, _ := s.ask("/v1/encode", large)
	if stored, _ := s.ask("/v1/views", []byte("1")); encoded != http.StatusOK || stored != http.StatusCreated {
		t.Errorf("afterwards, encoding gives %d and a small view %d", encoded, stored)
	}
}

func TestServeFinishesRequestsAtShutdown(t *testing.T) {
	s := startServe(t, t.TempDir(), "")
	body, sender := io.Pipe()
	request, _ := http.NewRequest(http.MethodPost, s.url+"/v1/views", body)
	// The first write then returns only once the server is reading.
	request.Header.Set("Expect", "100-continue")
	request.ContentLength, s.client.Transport = 3, &http.Transport{ExpectContinueTimeout: time.Minute}
	var stopping sync.WaitGroup
	stopping.Go(func() {
		_, _ = io.WriteString(sender, "[")
		_ = s.Process.Signal(syscall.SIGTERM)
		s.log.Scan()
		time.Sleep(100 * time.Millisecond)
		_, _ = io.WriteString(sender, "1]")
		_ = sender.Close()
	})
	response, err := s.client.Do(request)
	stopOn(t, err)
	defer response.Body.Close()
	stopping.Wait()
	if err := s.Wait(); err != nil || response.StatusCode != http.StatusCreated || !strings.Contains(s.log.Text(), "stopping") {
		t.Errorf("got %d, and the server ended with %v after %s", response.StatusCode, err, s.log.Text())
	}
}

func TestServeTLSWithAToken(t *testing.T) {
	dir, issuer := t.TempDir(), httptest.NewTLSServer(http.NotFoundHandler())
	defer issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	stopOn(t, err)
	for name, data := range map[string][]byte{
		"cert":  pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw}),
		"key":   pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		"token": []byte("secret\n"),
	} {
		stopOn(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	s, roots := startServe(t, dir, "", "--tls-cert", "cert", "--tls-key", "key", "--token-file", "token"), x509.NewCertPool()
	roots.AddCert(issuer.Certificate())
	s.client.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
	without, _ := s.ask("/v1/views", []byte("1"))
	with, _ := s.ask("/v1/views", []byte("1"), "Authorization", "Bearer secret")
	if !strings.HasPrefix(s.url, "https://") || without != http.StatusUnauthorized || with != http.StatusCreated {
		t.Errorf("%s gives %d without the token and %d with it", s.url, without, with)
	}
}

func TestServeGuardsSourcesWithItsOwnToken(t *testing.T) {
	dir := t.TempDir()
	s := startServe(t, dir, "echo 'The shop MUST refund returns.' > shop.md", "--source", "shop=shop.md")
	var told struct{ File string }
	s.log.Scan()
	stopOn(t, json.Unmarshal(s.log.Bytes(), &told))
	token, err := os.ReadFile(told.File)
	stopOn(t, err)
	if info, _ := os.Stat(told.File); info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file has the mode %v", info.Mode())
	}
	const route = "/v1/sources/shop/search?q=refund"
	if status, _ := s.ask(route, nil); status != http.StatusUnauthorized {
		t.Errorf("without the token: %d", status)
	}
	if status, body := s.ask(route, nil, "Authorization", "Bearer "+strings.TrimSpace(string(token))); status != http.StatusOK {
		t.Errorf("with the token: %d %s", status, body)
	}
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another server")
		}
	}))
	defer other.Close()
	for _, url := range []string{s.url, other.URL} {
		push := exec.Command("pith", "push", url)
		push.Env, push.Stdin = s.Env, strings.NewReader("[1]")
		if said, err := push.CombinedOutput(); err != nil && url == s.url {
			t.Errorf("push: %v: %s", err, said)
		}
	}
}

func TestATokenDoesNotOutliveItsServer(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	first, _, _ := ownToken("7484")
	if second, _, err := ownToken("7484"); err != nil || second == first || findOwnToken("7484") != second {
		t.Errorf("the second run has the token %q after %q: %v", second, first, err)
	}
}

func TestSilentConnectionsLockNobodyOut(t *testing.T) {
	for _, opening := range []string{"", "POST /v1/encode HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n["} {
		s := startServe(t, t.TempDir(), "ulimit -n 128")
		for range 130 {
			conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
			stopOn(t, err)
			defer conn.Close()
			_, err = io.WriteString(conn, opening)
			stopOn(t, err)
		}
		s.client.Timeout = 8 * time.Second // the silent ones would stay for longer
		if status, body := s.ask("/v1/views", []byte("[1]")); status != http.StatusCreated {
			t.Errorf("after %q: %d %s", opening, status, body)
		}
	}
}

// TestServeExamples runs each sh block of the manual's examples, and compares its
// output with the text block after it, in which ... stands for anything.
func TestServeExamples(t *testing.T) {
	version, _ := exec.Command("curl", "--version").Output()
	var major, minor int
	if _, _ = fmt.Sscanf(string(version), "curl %d.%d", &major, &minor); major*1000+minor < 7084 {
		t.Skip("the examples need curl 7.84 or later")
	}
	manual, err := os.ReadFile("../../docs/http.md")
	stopOn(t, err)
	examples := regexp.MustCompile("(?s)```sh\n([^`]*)```\n```text\n([^`]*)```").FindAllStringSubmatch(string(manual), -1)
	var script, want string
	for _, example := range examples {
		script += example[1] + "echo; echo ====\n"
		want += strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(example[2])), `\.\.\.`, `.*?`) + "\n+====\n"
	}
	if len(examples) == 0 || strings.Count(script, "curl -s") != strings.Count(string(manual), "curl -s") || strings.Count(script, "curl -s") != strings.Count(script, `"$URL`) {
		t.Fatal("every curl example must use $URL and show its output")
	}
	dir := t.TempDir()
	s := startServe(t, dir, "echo 'The shop MUST refund returns.' > shop.md", "--source", "shop=shop.md", "--no-token")
	shell := exec.Command("sh", "-ec", script)
	shell.Dir, shell.Env = dir, []string{"URL=" + s.url, "PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	if got, err := shell.CombinedOutput(); err != nil || !regexp.MustCompile("(?s)^"+want+"$").Match(got) {
		t.Errorf("%v; got\n%s\nwant\n%s", err, got, want)
	}
}
