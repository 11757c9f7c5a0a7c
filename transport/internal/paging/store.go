package paging

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pith/pith/schemas"
)

// The bounds on what a [Store] keeps. The result that was used last always stays.
const (
	mostResults = 256
	mostBytes   = 128 << 20
)

// Result is what a tool gave.
type Result struct {
	Items []Item
	// Original holds the texts as the tool wrote them.
	Original [][]byte
}

// Store keeps the results that came in pages. Its zero value is ready, and it is safe for concurrent use.
type Store struct {
	mu sync.Mutex
	// results has the one used longest ago first.
	results []*kept
}

type kept struct {
	Result
	id    string
	opts  Options
	pages []Page
	bytes int
}

// An ID is in decimal digits, which take the fewest tokens for their bits.
const longestID = "999999999999999999"

func newID() string {
	var random [8]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return fmt.Sprintf("%018d", binary.BigEndian.Uint64(random[:])%1e18)
}

func cursorOf(id string, part int) string { return id + "-" + strconv.Itoa(part) }

// Paginate cuts a result into pages, and keeps it if there are several. The caller shows the first.
func (s *Store) Paginate(result Result, opts Options) ([]Page, error) {
	pages, err := paginate(result.Items, opts)
	if err != nil || len(pages) == 1 {
		return pages, err
	}
	k := &kept{Result: result, id: newID(), opts: opts, pages: pages, bytes: sizeOf(result.Items)}
	for _, text := range result.Original {
		k.bytes += len(text)
	}
	for i := range pages {
		page, cursor := &pages[i], ""
		if i+1 < len(pages) {
			cursor = cursorOf(k.id, i+2)
		}
		page.Note = note(i+1, len(pages), page.place, cursor)
		page.Tokens += opts.Counter.Count([]byte(page.Note))
		k.bytes += sizeOf(page.Items) + len(page.Note)
	}
	s.keep(k)
	return pages, nil
}

func sizeOf(items []Item) (size int) {
	const overhead = 64
	for _, item := range items {
		size += len(item.Text) + len(item.Block) + overhead
	}
	return size
}

func (s *Store) keep(k *kept) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.results = append(s.results, k)
	total := 0
	for _, result := range s.results {
		total += result.bytes
	}
	for len(s.results) > mostResults || total > mostBytes && len(s.results) > 1 {
		total -= s.results[0].bytes
		s.results = slices.Delete(s.results, 0, 1)
	}
}

// find returns a cursor's result and the index of its page, and counts that as a use.
func (s *Store) find(cursor string) (*kept, int, error) {
	id, number, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(cursor), "cursor="), "-")
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.results, func(k *kept) bool { return k.id == id })
	if i < 0 {
		return nil, 0, schemas.Errorf(schemas.CodeUnknownCursor,
			"the cursor %.60q has expired or was never given: repeat the call that gave the first part", cursor)
	}
	k := s.results[i]
	s.results = append(slices.Delete(s.results, i, i+1), k)
	part, err := strconv.Atoi(number)
	if err != nil || part < 1 || part > len(k.pages) {
		return nil, 0, schemas.Errorf(schemas.CodeBadQuery, "this result has the cursors %s to %s", cursorOf(id, 1), cursorOf(id, len(k.pages)))
	}
	return k, part - 1, nil
}
