// Package paging cuts a tool's result that is too large for a model into pages,
// and keeps them for the tool pith_more.
package paging

import (
	"fmt"
	"sort"

	"github.com/pith/pith"
	"github.com/pith/pith/schemas"
)

// LeastTokens is the smallest limit that leaves room for data beside a page's note.
const LeastTokens = 150

// Item is a part of a result.
type Item struct {
	Text []byte
	// IsJSON says that Text is one minified value. On a page, Text may then be its projection.
	IsJSON bool
	// Block is the caller's, and passes to every page that shows a piece of the item.
	Block []byte
}

// Page is one answer: its items, and after them its note.
type Page struct {
	Items []Item
	// Note says which part this is and, unless it is the last, ends with the next one's cursor.
	// It is empty if the page is the whole of what was asked for.
	Note string
	// Tokens counts the items and the note.
	Tokens int
	// place says where the first item continues, if it does.
	place string
}

// Options bound the pages.
type Options struct {
	Counter pith.Counter
	// MaxTokens bounds each page with its note. It is at least [LeastTokens].
	MaxTokens int
	Limits    schemas.Limits
}

// note words a page's note. The cursor is empty on the last page.
func note(part, parts int, place, cursor string) string {
	text := fmt.Sprintf("Part %d of %d", part, parts)
	if place != "" {
		text += ", from " + place
	}
	if cursor == "" {
		return text + ". This is the last."
	}
	return text + ". For the next, call " + ToolName + " with cursor=" + cursor
}

// packer fills pages in order.
type packer struct {
	Options
	pages []Page
	// room is how many tokens the last page can still take.
	room int
}

// joint is what a client may spend between two blocks.
const joint = 2

func paginate(items []Item, opts Options) ([]Page, error) {
	p := packer{Options: opts}
	p.turn("")
	for _, item := range items {
		if err := p.add(item); err != nil {
			return nil, err
		}
	}
	return p.pages, nil
}

func (p *packer) roomOnPage(place string) int {
	const large = 999_999
	return p.MaxTokens - p.Counter.Count([]byte(note(large, large, place, cursorOf(longestID, large))))
}

func (p *packer) turn(place string) {
	p.pages, p.room = append(p.pages, Page{place: place}), p.roomOnPage(place)
}

func (p *packer) put(item Item, tokens int) {
	last := &p.pages[len(p.pages)-1]
	last.Items, last.Tokens = append(last.Items, item), last.Tokens+tokens
	p.room -= tokens + joint
}

// show returns an item as a page shows it.
func (p *packer) show(item Item) (Item, int) {
	if item.IsJSON {
		if text, tokens, err := pith.Cheapest(item.Text, p.Counter, p.Limits); err == nil {
			item.Text = text
			return item, tokens
		}
	}
	return item, p.Counter.Count(item.Text)
}

// bytesPerToken is more than a token stands for in all but the most regular results.
// An item with more bytes than that for each token of a page is cut without a try.
const bytesPerToken = 64

func (p *packer) add(item Item) error {
	whole := p.roomOnPage("")
	if len(item.Text)/bytesPerToken <= p.MaxTokens {
		if shown, tokens := p.show(item); tokens+joint <= whole {
			if tokens+joint > p.room {
				p.turn("")
			}
			p.put(shown, tokens)
			return nil
		}
	}
	// A byte is at most a token, so a line of longestLine grains always fits.
	grain := max(whole/(2*longestLine), 4)
	if item.IsJSON {
		fits := func(value []byte) bool {
			return len(value)/bytesPerToken <= p.MaxTokens && p.Counter.Count(value)+pointerTokens <= whole
		}
		if p.addInPieces(item, jsonCuts(item.Text, grain, fits)) {
			return nil
		}
		// A key, a number or the nesting alone is larger than a page.
		item.IsJSON = false
	}
	if !p.addInPieces(item, textCuts(item.Text, grain)) {
		return schemas.Errorf(schemas.CodeBudgetTooSmall, "no page of this result fits in %d tokens", p.MaxTokens)
	}
	return nil
}

// pointerTokens is set aside for the place in the note of a page that holds just one record.
const pointerTokens = 32

// addInPieces gives each page as many of the stretches between cuts as fit. If a
// single one fits on no page, it adds nothing and reports false.
func (p *packer) addInPieces(item Item, cuts []cut) bool {
	pagesBefore, lastBefore, roomBefore := len(p.pages), p.pages[len(p.pages)-1], p.room
	density := 4.0
	for len(cuts) > 1 {
		shown, tokens, taken := p.fill(item, cuts, &density)
		isEmpty := len(p.pages[len(p.pages)-1].Items) == 0
		if taken == 0 && isEmpty {
			p.pages, p.room = append(p.pages[:pagesBefore-1], lastBefore), roomBefore
			return false
		}
		if taken > 0 {
			p.put(shown, tokens)
		}
		if cuts = cuts[taken:]; len(cuts) > 1 {
			p.turn(cuts[0].place)
		}
	}
	return true
}

// fill returns the piece from the first cut to the one at index taken, which is
// 0 if none fits. Each try costs an encoding, so it aims by the bytes for a token
// of the try before, and is content with a page that is nearly full.
func (p *packer) fill(item Item, cuts []cut, density *float64) (best Item, bestTokens, taken int) {
	const aim, enough, mostTries = 0.97, 0.88, 4
	room, tooMany := p.room-joint, len(cuts)
	for try := 1; taken+1 < tooMany; try++ {
		reach := cuts[0].start + int(*density*aim*float64(room))
		count := sort.Search(len(cuts)-1, func(i int) bool { return cuts[i+1].end > reach })
		if try > mostTries {
			count = min(count, tooMany/2)
		}
		count = min(max(count, taken+1), tooMany-1)

		piece := item
		piece.Text = slice(item.Text, cuts[0], cuts[count])
		shown, tokens := p.show(piece)
		*density = float64(len(piece.Text)) / float64(max(tokens, 1))
		if tokens > room {
			tooMany = count
		} else {
			best, bestTokens, taken = shown, tokens, count
		}
		if taken > 0 && (try >= mostTries || float64(bestTokens) >= enough*float64(room)) {
			break
		}
	}
	return best, bestTokens, taken
}
