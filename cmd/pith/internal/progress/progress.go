// Package progress shows on one line of a terminal what long work is doing.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	// Work that ends within quiet shows nothing.
	quiet = 500 * time.Millisecond
	tick  = 100 * time.Millisecond
)

// Line is a status line. A nil Line shows nothing.
type Line struct {
	out   io.Writer
	width int

	mutex sync.Mutex
	step  string
	since time.Time
	timer *time.Timer
	// shown is the width of what stands on the terminal.
	shown int
}

// New returns a Line on file, or nil if that is not a terminal.
func New(file *os.File) *Line {
	if !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width < 20 {
		width = 80
	}
	return &Line{out: file, width: width}
}

// Step names the work that begins now.
func (l *Line) Step(step string) {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.step = step
	if l.timer == nil {
		l.since, l.timer = time.Now(), time.AfterFunc(quiet, l.draw)
	}
}

// Clear wipes the line until the next Step. Call it before any other output.
func (l *Line) Clear() {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.timer != nil {
		l.timer.Stop()
		l.timer = nil
	}
	if l.shown > 0 {
		fmt.Fprintf(l.out, "\r%s\r", strings.Repeat(" ", l.shown))
		l.shown = 0
	}
}

func (l *Line) draw() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.timer == nil {
		return
	}
	// A line that wraps could not be overwritten.
	var text []rune
	cells := 0
	for _, r := range fmt.Sprintf("pith: %.1fs %s", time.Since(l.since).Seconds(), l.step) {
		if cells+maxCells(r) >= l.width {
			break
		}
		text, cells = append(text, r), cells+maxCells(r)
	}
	fmt.Fprintf(l.out, "\r%s%s", string(text), strings.Repeat(" ", max(0, l.shown-cells)))
	l.shown = cells
	l.timer.Reset(tick)
}

// maxCells bounds a character's width: the first wide one is U+1100.
func maxCells(r rune) int {
	if r >= 0x1100 {
		return 2
	}
	return 1
}
