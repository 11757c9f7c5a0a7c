package proxy

import (
	"bytes"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/codec"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/replay"
)

// rewrite is the content of one tool result, as it would be with projections.
type rewrite struct {
	opts    Options
	counter *tokens.Counter
	blocks  container
	// texts holds the text of each block as the server wrote it.
	texts [][]byte
	// before and after are the tokens of all the text.
	before, after int
	projections   [][]byte
}

// project puts projections in a tool's result where they save tokens.
func (s *session) project(result *container) (changed bool) {
	counter, err := tokens.Load(s.opts.Tokenizer)
	if kind := result.get("resultType"); err != nil || result.open == nil || kind != nil && string(unquote(kind)) != "complete" {
		return false
	}
	r := rewrite{opts: s.opts, counter: counter, blocks: cut(result.get("content"), '[')}
	if result.get("content") == nil {
		r.blocks = cut([]byte("[]"), '[')
	}
	r.projectBlocks()
	structured := result.get("structuredContent")
	replacesStructured := structured != nil && r.blocks.open != nil && !s.opts.KeepStructured && r.takeOver(structured)

	var shown replay.Handles
	for _, projection := range r.projections {
		handles, err := replay.HandlesOf(projection, replay.Options{Limits: s.opts.Limits})
		if err != nil {
			return false
		}
		shown = shown.Join(handles)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.savings.Results++
	s.savings.Before += r.before
	if len(r.projections) == 0 {
		s.savings.After += r.before
		return false
	}
	s.savings.Projected++
	s.savings.After += r.after
	s.shown = s.shown.Join(shown)
	result.set("content", r.blocks.join())
	if replacesStructured {
		result.remove("structuredContent")
	}
	return true
}

func (r *rewrite) projectBlocks() {
	for i := range r.blocks.items {
		block := cut(r.blocks.items[i].value, '{')
		if string(unquote(block.get("type"))) != "text" || !isForModel(block) {
			continue
		}
		text := unquote(block.get("text"))
		cost := r.counter.Count(text)
		r.texts, r.before = append(r.texts, text), r.before+cost
		if projection, less := r.encode(text, cost); projection != nil {
			block.set("text", quote(projection))
			r.blocks.items[i].value, r.projections, cost = block.join(), append(r.projections, projection), less
		}
		r.after += cost
	}
}

func isForModel(block container) bool {
	annotations := cut(block.get("annotations"), '{')
	audience := cut(annotations.get("audience"), '[').items
	return len(audience) == 0 || slices.ContainsFunc(audience, func(role item) bool { return string(unquote(role.value)) == "assistant" })
}

// encode returns a replayed projection and its tokens, or nil unless text is JSON and they are fewer than limit.
func (r *rewrite) encode(text []byte, limit int) (projection []byte, cost int) {
	projection, cost, err := pith.Cheapest(text, r.counter, r.opts.Limits)
	if err != nil || cost >= limit || bytes.Equal(projection, text) {
		return nil, 0
	}
	return projection, cost
}

// takeOver reports whether the text now stands in for structuredContent. A client that shows
// only that member shows all the text once it is gone, so all the text must cost less than it.
func (r *rewrite) takeOver(structured []byte) bool {
	view, err := codec.Minify(structured, r.opts.Limits)
	if err != nil {
		return false
	}
	cost := r.counter.Count(view)
	if slices.ContainsFunc(r.texts, repeats(view)) {
		if r.after >= cost {
			r.projections = nil
		}
		return r.after < cost
	}
	if len(r.projections) > 0 {
		// A client that shows the text must not lose what it has just gained.
		cost = min(cost, r.before)
	}
	projection, less := r.encode(view, cost-r.after)
	if projection == nil {
		return false
	}
	r.blocks.items = append(r.blocks.items, item{value: textBlock(projection)})
	r.projections, r.before, r.after = append(r.projections, projection), cost, r.after+less
	return true
}

// repeats returns a test for a text that says what structured says. Servers wrap
// an array or a string in an object of one member, as older protocols demand.
func repeats(structured []byte) func(text []byte) bool {
	forms := [][]byte{normalize(structured)}
	if wrapper := cut(structured, '{'); len(wrapper.items) == 1 {
		forms = append(forms, normalize(wrapper.items[0].value))
	}
	return func(text []byte) bool {
		asValue, asString := normalize(text), quote(text)
		return slices.ContainsFunc(forms, func(form []byte) bool {
			return form != nil && (bytes.Equal(form, asValue) || bytes.Equal(form, asString))
		})
	}
}
