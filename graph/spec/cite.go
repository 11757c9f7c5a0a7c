package spec

import (
	"path"
	"strconv"
	"strings"

	"github.com/pith/pith/graph"
)

// labelIndex finds the label that a document means by a name: its own, else that of its folder, else the only one.
type labelIndex map[[2]string][]*label

func newLabelIndex(labels []*label) labelIndex {
	index := labelIndex{}
	for _, l := range labels {
		for _, place := range placesOf(l.section.document) {
			key := [2]string{place, l.name}
			index[key] = append(index[key], l)
		}
	}
	return index
}

func placesOf(d *document) [3]string { return [...]string{d.name, path.Dir(d.name) + "/", ""} }

func (x labelIndex) find(from *document, name string) *label {
	for _, place := range placesOf(from) {
		if found := x[[2]string{place, name}]; len(found) == 1 {
			return found[0]
		} else if len(found) > 1 {
			break
		}
	}
	return nil
}

// citedNames returns the labels that a line cites by number alone, as "Requirements: 1.1, 2.1-2.3" does,
// or as "[US1]". The second result is set if the line says nothing else.
func citedNames(text string) (names []string, isAll bool) {
	if _, after, found := strings.Cut(text, "[US"); found {
		number, _, _ := strings.Cut(after[:min(len(after), 4)], "]")
		names = append(names, "User Story "+number)
	}
	before, after, found := strings.Cut(text, "Requirement")
	if !found || !strings.HasPrefix(after, "s") && !strings.HasPrefix(after, ":") {
		return names, false
	}
	for word := range strings.FieldsFuncSeq(after[1:], func(r rune) bool { return strings.ContainsRune(" ,;:()", r) }) {
		if word == "and" {
			continue
		}
		if labelAt(word) == 0 && !isDigit(word[0]) {
			break
		}
		for _, number := range numbersIn(strings.TrimRight(word, ".")) {
			names = append(names, number, "Requirement "+number)
		}
	}
	return names, before == "" || strings.HasSuffix(before, ": ") && strings.Count(before, " ") == 1
}

// numbersIn spells out a range such as 2.1-2.3.
func numbersIn(word string) (numbers []string) {
	const longest = 50
	from, to, _ := strings.Cut(strings.ReplaceAll(word, "–", "-"), "-")
	prefix := from[:strings.LastIndexByte(from, '.')+1]
	low, lowErr := strconv.Atoi(from[len(prefix):])
	high, highErr := strconv.Atoi(strings.TrimPrefix(to, prefix))
	if lowErr != nil || highErr != nil || high < low || high-low > longest {
		return []string{word}
	}
	for n := range high - low + 1 {
		numbers = append(numbers, prefix+strconv.Itoa(low+n))
	}
	return numbers
}

// linkCitations leads from a task to the requirements that it, or a line under it, cites by number.
func (b *builder) linkCitations(nodes []graph.Node, labels labelIndex) {
	for _, s := range b.sections {
		for at := range s.lines {
			l := &s.lines[at]
			if len(l.own) == 0 {
				continue
			}
			names, isAll := citedNames(l.Text)
			citers := []*statement{l.own[0]}
			if above := s.lines[l.under].own; isAll && len(above) > 0 {
				citers = append(citers, above[0])
			}
			for _, name := range names {
				cited := labels.find(s.document, name)
				for _, citer := range citers {
					if cited != nil && cited.target() != citer.node.id {
						nodes[citer.node.index].Link(graph.References, cited.target())
					}
				}
			}
		}
	}
}

// followRenames reads the FROM and TO of a section of renamed requirements. Both lead to the requirement
// under its new name, which keeps the old one as an alias unless another still has it.
func (b *builder) followRenames(nodes []graph.Node, labels labelIndex) {
	oldNames := map[string][]string{}
	for _, s := range b.sections {
		var from *line
		for at := range s.lines {
			l := &s.lines[at]
			if s.status != "renamed" || len(l.own) == 0 {
				continue
			}
			if strings.HasPrefix(l.Text, "FROM:") {
				from = l
			}
			if !strings.HasPrefix(l.Text, "TO:") || from == nil {
				continue
			}
			oldName := renamedLabel(from.Text)
			old, renamed := labels.find(s.document, oldName), labels.find(s.document, renamedLabel(l.Text))
			if renamed != nil && len(labels[[2]string{"", oldName}]) == 0 {
				oldNames[renamed.target()] = append(oldNames[renamed.target()], oldName)
			}
			for _, named := range []*label{old, renamed} {
				if named != nil && named.target() != l.own[0].node.id {
					nodes[l.own[0].node.index].Link(graph.References, named.target())
				}
			}
		}
	}
	for i := range nodes {
		nodes[i].Aliases = append(nodes[i].Aliases, oldNames[nodes[i].ID]...)
	}
}

func renamedLabel(line string) string {
	_, name, _ := strings.Cut(line, ":")
	return strings.Trim(name, "`# ")
}
