//go:build unix

package proxy

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/pith/pith/schemas"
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
		status, _, err := Run(exec.Command("sh", "-c", c.script), strings.NewReader(c.in), &out, Options{})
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
	status, _, err := Run(server, in, out, Options{})
	out.Close()
	if said := <-rest; err != nil || status != 3 || said != "caught\n" {
		t.Errorf("status %d, %v, %q", status, err, said)
	}
}

func TestALongLineIsPassedOnBeforeItsEnd(t *testing.T) {
	in, client := io.Pipe()
	results, out := io.Pipe()
	start := strings.Repeat("x", 300_000)
	go func() {
		var writing sync.WaitGroup
		writing.Go(func() { _, _ = io.WriteString(client, start) })
		// This waits for ever if either direction holds the line until it ends.
		_, _ = io.ReadFull(results, make([]byte, len(start)))
		writing.Wait()
		_, _ = io.WriteString(client, "y\nnext\n")
		client.Close()
		rest, _ := io.ReadAll(io.LimitReader(results, 7))
		if string(rest) != "y\nnext\n" {
			t.Errorf("after the long line came %q", rest)
		}
	}()
	_, savings, err := Run(exec.Command("cat"), in, out, Options{Limits: schemas.Limits{ViewBytes: 1000}})
	if err != nil || savings.LongLines != 1 {
		t.Errorf("%v, %s", err, savings)
	}
}

// stubborn is a launcher whose child ignores the end of its stdin and SIGTERM, and holds descriptor 3.
const stubborn = `sh -c 'trap "" TERM; echo ready >&3; exec sleep 60' >/dev/null & read line`

func TestWhatALauncherStartedEndsWithTheProxy(t *testing.T) {
	if os.Getenv("PITH_TEST_PROXY") != "" {
		server := exec.Command("sh", "-c", stubborn)
		server.ExtraFiles = []*os.File{os.NewFile(3, "held")}
		_, _, _ = Run(server, os.Stdin, io.Discard, Options{})
		return
	}
	for _, ending := range []syscall.Signal{0, syscall.SIGTERM, syscall.SIGKILL} {
		held, heldEnd, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer held.Close()
		proxy := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		proxy.Env, proxy.ExtraFiles = append(os.Environ(), "PITH_TEST_PROXY=1"), []*os.File{heldEnd}
		client, _ := proxy.StdinPipe()
		if err := proxy.Start(); err != nil {
			t.Fatal(err)
		}
		heldEnd.Close()
		_ = held.SetReadDeadline(time.Now().Add(30 * time.Second))
		said := bufio.NewReader(held)
		_, _ = said.ReadString('\n')
		if ending == 0 {
			client.Close()
		}
		_ = proxy.Process.Signal(ending)
		_ = proxy.Wait()
		if _, err := io.ReadAll(said); err != nil {
			t.Errorf("after signal %d the launcher's child lives on: %v", ending, err)
		}
	}
}
