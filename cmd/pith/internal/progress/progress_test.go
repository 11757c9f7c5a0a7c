package progress

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyLongWorkShows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		line := &Line{out: &out, width: 24}
		line.Step("short")
		time.Sleep(quiet - 1)
		line.Clear()

		line.Step("a step with a long name")
		time.Sleep(quiet + tick/2)
		line.Step("next")
		time.Sleep(tick)
		line.Clear()
		time.Sleep(time.Minute)

		const want = "\rpith: 0.5s a step with " + "\rpith: 0.6s next        " + "\r               \r"
		if out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}

func TestAFileShowsNothing(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if New(file) != nil {
		t.Error("a file was taken for a terminal")
	}
}
