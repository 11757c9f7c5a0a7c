package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/internal/meaning"
	"github.com/pith/pith/profiles/internal/match"
	"github.com/pith/pith/profiles/internal/prose"
)

// Statements are a reading of the text, and a reading can miss things: a caption, a table's header, the target of a link.
// So the lines of each section are compared too. A changed line is left out only if listed statements show all its words.

// accounts says how each listed statement is classed. One that was added or removed has changed its meaning.
type accounts map[*graph.Node]string

// explains reports whether listed statements show a line, and whether one of those has changed its meaning.
func (a accounts) explains(m *prose.Map, line graph.Line) (isExplained, isGrave bool) {
	shown := map[string]bool{}
	isListed := false
	for _, id := range line.Nodes {
		n := m.Node(id)
		if n == nil {
			continue
		}
		class, found := a[n]
		isListed, isGrave = isListed || found, isGrave || class == MeaningChanged
		for word := range match.Words(n.Statement + " " + n.Body + " " + n.ID) {
			shown[strings.ToLower(word)] = true
		}
	}
	for word := range match.Words(line.Text) {
		// The "and" between two parts of a sentence or two outcomes is in neither.
		if word = strings.ToLower(word); !shown[word] && word != "and" {
			return false, false
		}
	}
	return isListed, isGrave
}

// keysOf leaves out the numbers of steps, which follow from their order, and a heading, which is its section's name.
func keysOf(lines []graph.Line) (keys []string) {
	for _, line := range lines {
		if prose.IsStep(line) {
			line.Mark = "1."
		} else if strings.HasPrefix(line.Mark, "#") {
			line.Text = ""
		}
		keys = append(keys, strconv.Itoa(line.Depth)+line.Mark+" "+line.Text)
	}
	return keys
}

// unexplained returns the changes to a section's lines that no listed statement shows.
func (p *pairing) unexplained(old, now *graph.Node, listed accounts) (hunks []Hunk) {
	marks := append(appendMarks(nil, keysOf(old.Lines), keysOf(now.Lines)), ' ')
	var removed, added []graph.Line
	i, j, isTouched := 0, 0, false
	for _, mark := range marks {
		switch mark {
		case '-':
			removed, i = append(removed, old.Lines[i]), i+1
		case '+':
			added, j = append(added, now.Lines[j]), j+1
		default:
			if text := p.unexplainedOf(removed, added, listed); text != "" {
				hunks = append(hunks, Hunk{numberAt(now, j-len(added)), text})
			}
			isTouched = isTouched || len(removed)+len(added) > 0
			removed, added, i, j = nil, nil, i+1, j+1
		}
	}
	for at, line := range now.Lines {
		// A list that only starts with another number.
		if !isTouched && line.Mark != old.Lines[at].Mark && line.Label == old.Lines[at].Label {
			return []Hunk{{line.Number, marked('-', old.Lines[at]) + marked('+', line)}}
		}
	}
	return hunks
}

func numberAt(section *graph.Node, at int) int {
	if len(section.Lines) == 0 {
		return 1
	}
	return section.Lines[min(at, len(section.Lines)-1)].Number
}

func (p *pairing) unexplainedOf(removed, added []graph.Line, listed accounts) string {
	var rest, all strings.Builder
	var texts [2]string
	isGrave := false
	for side, lines := range [...][]graph.Line{removed, added} {
		for _, line := range lines {
			isExplained, hasGrave := listed.explains([...]*prose.Map{p.before, p.after}[side], line)
			text := marked("-+"[side], line)
			if all.WriteString(text); !isExplained {
				rest.WriteString(text)
			}
			isGrave, texts[side] = isGrave || hasGrave, texts[side]+line.Text+" "
		}
	}
	// Statements that are called harmless, or only renumbered, must account for all that changed.
	if !isGrave && (len(meaning.Compare(strings.TrimSpace(texts[0]), strings.TrimSpace(texts[1]))) > 0 || !slices.EqualFunc(removed, added, isPlacedAlike)) {
		return all.String()
	}
	return rest.String()
}

func isPlacedAlike(a, b graph.Line) bool {
	return a.Depth == b.Depth && (a.Mark == b.Mark || prose.IsStep(a) && prose.IsStep(b))
}

func marked(mark byte, line graph.Line) (text string) {
	for row := range strings.Lines(prose.Spell(line) + "\n") {
		text += string(mark) + row
	}
	return text
}

// ownText returns the lines of an added or removed section that its listed statements do not show.
func (a accounts) ownText(m *prose.Map, section *graph.Node) string {
	var text strings.Builder
	for _, line := range section.Lines {
		if isExplained, _ := a.explains(m, line); !isExplained && !strings.HasPrefix(line.Mark, "#") {
			text.WriteString(prose.Spell(line) + "\n")
		}
	}
	return text.String()
}
