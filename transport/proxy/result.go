package proxy

import (
	"bytes"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/internal/toolresult"
	"github.com/pith/pith/schemas"
)

// rewriteResult shrinks the result of a call, or replaces it by its first page.
func (s *session) rewriteResult(noted request, result *splice.Container) {
	counter, err := tokens.Load(s.opts.Tokenizer)
	if err != nil || result.Has("resultType") && result.Text("resultType") != "complete" {
		return
	}
	content := result.Array("content")
	if result.Get("content") == nil && result.Has("structuredContent") {
		content = splice.Array([]byte("[]"))
	}
	if !content.Valid() {
		return
	}
	var blocks []block
	for _, item := range content.Items {
		blocks = append(blocks, readBlock(item.Value))
	}
	r := shrinker{counter: counter, limits: s.opts.Limits, savings: Savings{Results: 1}}
	isWhole := noted.verdict == toolresult.Whole || s.isForWidget(noted.tool, result, content)
	if isWhole || noted.verdict == toolresult.Mentioned {
		if savings := r.untouched(blocks); isWhole || savings.Shown <= s.opts.MaxTokens {
			s.count(savings)
			return
		}
		r.savings = Savings{Results: 1}
	}

	if result.Has("structuredContent") && !s.opts.KeepStructured {
		blocks = s.takeStructured(result, content, blocks, counter)
	}
	if noted.verdict == toolresult.Mentioned {
		for i, b := range blocks {
			blocks[i] = b.asWords()
		}
	}
	shown := r.shrink(blocks)
	if r.savings.Shown+len(shown)-1 > s.opts.MaxTokens {
		if first, total, ok := s.firstPage(blocks, counter); ok {
			result.Set("content", s.show(first))
			r.savings.Paged, r.savings.Shown = 1, total
			s.count(r.savings)
			return
		}
	}
	for _, projection := range r.projections {
		s.guard.noteShown(projection, s.opts.Limits)
	}
	for i := range content.Items {
		content.Items[i].Value = shown[i]
	}
	result.Set("content", content.Join())
	s.count(r.savings)
}

// takeStructured removes structuredContent if the text repeats it, since some clients show
// the model that member in place of the text. One that says more becomes a last block only if
// there is no other, or if it needs pages; else a client that shows the text would pay for it.
func (s *session) takeStructured(result, content *splice.Container, blocks []block, counter pith.Counter) []block {
	structured := result.Get("structuredContent")
	if repeats(blocks, structured) {
		result.Remove("structuredContent")
		return blocks
	}
	view, err := codec.Minify(structured, s.opts.Limits)
	if err != nil || len(blocks) > 0 && counter.Count(view) <= s.opts.MaxTokens {
		return blocks
	}
	result.Remove("structuredContent")
	added := textBlock(view)
	content.Append(added)
	return append(blocks, readBlock(added))
}

// shrinker finds the cheapest text for the blocks of one result, and counts tokens on the way.
type shrinker struct {
	counter     pith.Counter
	limits      schemas.Limits
	savings     Savings
	projections [][]byte
}

// form is one way to show a text.
type form struct {
	text        []byte
	tokens      int
	projections [][]byte
}

func (r *shrinker) untouched(blocks []block) Savings {
	for _, b := range blocks {
		sent, minified := r.plainForms(b)
		r.tally(sent.tokens, minified.tokens, sent)
	}
	r.savings.Untouched = 1
	return r.savings
}

// shrink returns what to send for each block. That is nil for one that an earlier block now holds.
func (r *shrinker) shrink(blocks []block) (shown [][]byte) {
	for _, run := range runs(blocks) {
		var sentTokens, minifiedTokens int
		var apart form
		var records, alone [][]byte
		for _, b := range run {
			sent, minified := r.plainForms(b)
			best := cheaper(sent, minified)
			if len(run) == 1 && b.hasJSON() {
				best = cheaper(best, r.projected(b))
			}
			sentTokens, minifiedTokens = sentTokens+sent.tokens, minifiedTokens+minified.tokens
			apart.tokens, apart.projections = apart.tokens+best.tokens, best.projections
			records, alone = append(records, minified.text), append(alone, b.with(best.text))
		}
		if len(run) > 1 {
			if together := r.project(bytes.Join(records, []byte("\n"))); together.projections != nil && together.tokens < apart.tokens {
				apart, alone = together, make([][]byte, len(run))
				alone[0] = run[0].with(together.text)
			}
		}
		r.tally(sentTokens, minifiedTokens, apart)
		shown = append(shown, alone...)
	}
	return shown
}

// with returns the block with another text. For its own text, that is its own bytes.
func (b block) with(text []byte) []byte {
	if bytes.Equal(text, b.text) {
		return b.raw
	}
	return fill(b.frame, text)
}

func (r *shrinker) tally(sent, minified int, shown form) {
	r.savings.add(Savings{Sent: sent, Minified: minified, Shown: shown.tokens})
	if r.projections = append(r.projections, shown.projections...); len(r.projections) > 0 {
		r.savings.Projected = 1
	}
}

// cheaper prefers the earlier form unless the later takes fewer tokens.
func cheaper(earlier, later form) form {
	if later.tokens < earlier.tokens {
		return later
	}
	return earlier
}

// plainForms returns a block's text as it came, and with its JSON minified.
func (r *shrinker) plainForms(b block) (sent, minified form) {
	sent = form{text: b.text, tokens: r.counter.Count(b.text)}
	for _, segment := range b.segments {
		minified.text = append(minified.text, segment.Minified(r.limits)...)
	}
	if bytes.Equal(minified.text, sent.text) {
		return sent, sent
	}
	minified.tokens = r.counter.Count(minified.text)
	return sent, minified
}

// projected returns a block's text with the cheapest form in place of each JSON in it.
func (r *shrinker) projected(b block) (whole form) {
	for _, segment := range b.segments {
		part := form{text: segment.Text}
		if segment.Values > 0 {
			part = r.project(segment.Minified(r.limits))
		}
		if len(b.segments) == 1 {
			return part
		}
		whole.text, whole.projections = append(whole.text, part.text...), slices.Concat(whole.projections, part.projections)
	}
	whole.tokens = r.counter.Count(whole.text)
	return whole
}

func (r *shrinker) project(view []byte) form {
	text, count, err := pith.Cheapest(view, r.counter, r.limits)
	if err != nil {
		return form{text: view, tokens: r.counter.Count(view)}
	}
	if !isProjection(text) {
		return form{text: text, tokens: count}
	}
	return form{text: text, tokens: count, projections: [][]byte{text}}
}
