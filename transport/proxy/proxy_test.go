//go:build unix

package proxy

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/pith/pith/codec/tokens"
)

func TestLinesAndStatusPassThrough(t *testing.T) {
	long := `{"x":"` + strings.Repeat("x", 20<<20) + `"}`
	for _, c := range []struct {
		script, in, want string
		status           int
	}{
		{"cat; exit 7", long + "\n\nnot JSON\xff\r\nno end", long + "\n\nnot JSON\xff\r\nno end", 7},
		{"echo bye; kill -KILL $$", long + "\n", "bye\n", 137},
	} {
		var out strings.Builder
		status, _, err := Run(exec.Command("sh", "-c", c.script), strings.NewReader(c.in), &out, Options{Tokenizer: tokens.Default})
		if err != nil || status != c.status || out.String() != c.want {
			t.Errorf("%s: status %d, %v, %.50q", c.script, status, err, out.String())
		}
	}
}

func TestSignalReachesAServerWhoseChildHoldsStdout(t *testing.T) {
	// The cat keeps stdout open until the test closes held.
	heldEnd, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	defer heldEnd.Close()
	server := exec.Command("sh", "-c", `trap 'echo caught; exit 3' TERM; cat <&3 & echo ready; wait`)
	server.ExtraFiles = []*os.File{heldEnd}
	in, client := io.Pipe()
	defer client.Close()
	results, out := io.Pipe()
	rest := make(chan string)
	go func() {
		lines := bufio.NewReader(results)
		_, _ = lines.ReadString('\n')
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		text, _ := io.ReadAll(lines)
		rest <- string(text)
	}()
	status, _, err := Run(server, in, out, Options{Tokenizer: tokens.Default})
	out.Close()
	if said := <-rest; err != nil || status != 3 || said != "caught\n" {
		t.Errorf("status %d, %v, %q", status, err, said)
	}
}
