package quiz

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pith/pith/internal/corpus"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// graph has records of every sort that a question type needs.
func graph(name string, records int) string {
	var nodes []string
	for i := range records {
		effects, doc := `[]`, []string{``, `,"doc":null`, `,"doc":"a, \"b\" \\"`}[i%3]
		if i%5 == 4 {
			effects = `["io"]`
		}
		nodes = append(nodes, fmt.Sprintf(`{"id":"declaration:%s:function:%d","name":"f%[2]d","rank":%s,"effects":%s%s,`+
			`"at":{"a.b":%[2]d,"span":{"end":%[2]d}},"params":[{"mode":"own","n":1},{"mode":"own","n":2},{"mode":"ref"}]}`,
			name, i, []string{"1", "1.0", `"1"`, "2"}[i%4], effects, doc))
	}
	return `{"module":"` + name + `","nodes":[` + strings.Join(nodes, ",") + `]}`
}

func mustQuiz(t *testing.T, seed uint64, count int, views ...string) Quiz {
	t.Helper()
	documents := make([]Document, len(views))
	for i, view := range views {
		var err error
		if documents[i], err = Load([]byte(view), schemas.Limits{}); err != nil {
			t.Fatal(err)
		}
	}
	made, err := New(documents, seed, count)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func TestSeedDecides(t *testing.T) {
	first := mustQuiz(t, 7, 40, graph("a", 12), graph("b", 40))
	if len(first.Key.Questions) != 40 || !reflect.DeepEqual(first, mustQuiz(t, 7, 40, graph("a", 12), graph("b", 40))) {
		t.Error("one seed gave two quizzes, or the wrong number of questions")
	}
	if reflect.DeepEqual(first.Key.Questions, mustQuiz(t, 8, 40, graph("a", 12), graph("b", 40)).Key.Questions) {
		t.Error("two seeds gave one quiz")
	}
}

const (
	stringPattern = `"(?:[^"\\]|\\.)*"`
	keyPattern    = `\.(?:\w+|` + stringPattern + `)`
	testPattern   = `((?:` + keyPattern + `)+) == (` + stringPattern + `|[^\]?]+)`
)

var (
	stepSyntax     = regexp.MustCompile(`^(?:(` + keyPattern + `)|\[(\d+)\]|\[` + testPattern + `\])`)
	questionSyntax = regexp.MustCompile(`^(What is the value of|How many elements does|How many elements of) doc(\d+)(.*?)(?: have(?: ` + testPattern + `)?)?\?$`)
)

func decode(t *testing.T, text string) (decoded any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatalf("%.80s: %v", text, err)
	}
	return decoded
}

func matching(t *testing.T, array any, path, literal string) (found []any) {
	for _, element := range array.([]any) {
		if got, missing := follow(t, element, path); missing == "" && reflect.DeepEqual(got, decode(t, literal)) {
			found = append(found, element)
		}
	}
	return found
}

// follow reads a path from the words of a question, with none of the
// generator's code. It also returns the steps that could not be taken.
func follow(t *testing.T, at any, path string) (any, string) {
	for path != "" {
		step := stepSyntax.FindStringSubmatch(path)
		switch {
		case step == nil:
			t.Fatalf("cannot read the path %s", path)
		case step[1] != "":
			key := step[1][1:]
			if key[0] == '"' {
				key = decode(t, key).(string)
			}
			object, isObject := at.(map[string]any)
			if !isObject {
				return nil, "not an object"
			}
			var ok bool
			if at, ok = object[key]; !ok {
				return nil, path
			}
		case step[2] != "":
			index, _ := strconv.Atoi(step[2])
			if at = at.([]any)[index]; index > 4 {
				t.Errorf("%s has a large index", path)
			}
		default:
			found := matching(t, at, step[3], step[4])
			if len(found) != 1 {
				t.Fatalf("%s picks %d elements", path, len(found))
			}
			at = found[0]
		}
		path = path[len(step[0]):]
	}
	return at, ""
}

var (
	filterSyntax  = regexp.MustCompile(`^What is (` + keyPattern + `) of each element of doc(\d+)(.*) that has ` + testPattern + `\? Give an array`)
	reverseSyntax = regexp.MustCompile(`^Which of doc(\d+) to doc(\d+) have ` + testPattern + `\? Give an array`)
)

// answerList answers a question that asks for an array, and returns nil for any other.
func answerList(t *testing.T, roots []any, question string) (list []any) {
	number := func(digits string) int { n, _ := strconv.Atoi(digits); return n }
	if parts := filterSyntax.FindStringSubmatch(question); parts != nil {
		array, _ := follow(t, roots[number(parts[2])-1], parts[3])
		for _, element := range matching(t, array, parts[4], parts[5]) {
			member, _ := follow(t, element, parts[1])
			list = append(list, member)
		}
	}
	if parts := reverseSyntax.FindStringSubmatch(question); parts != nil {
		for n := number(parts[1]); n <= number(parts[2]); n++ {
			if matching(t, roots[n-1:n], parts[3], parts[4]) != nil {
				list = append(list, float64(n))
			}
		}
	}
	return list
}

func TestKeyAgreesWithAConversation(t *testing.T) {
	views := []string{`{"id":1,"state":"paid"}`, `{"id":2,"state":"held"}`, `{"id":3,"state":"paid"}`}
	documents, err := LoadConversation([][]byte{[]byte(views[0]), []byte("no JSON"), []byte(views[1]), []byte(views[2])}, schemas.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	made, _ := New(documents, 1, 30)
	checkKey(t, made.Key, views...)
	if !strings.Contains(string(made.Key.File()), `"[1,3]"`) {
		t.Errorf("no question is about the paid orders: %s", made.Key.File())
	}
}

func checkKey(t *testing.T, key Key, views ...string) {
	t.Helper()
	var roots []any
	for _, view := range views {
		roots = append(roots, decode(t, view))
	}
	seen := map[string]bool{}
	for _, q := range key.Questions {
		parts := questionSyntax.FindStringSubmatch(q.Text)
		list := answerList(t, roots, q.Text)
		if parts == nil && list == nil || seen[q.Text] {
			t.Fatalf("unreadable or repeated: %s", q.Text)
		}
		if seen[q.Text] = true; list != nil {
			if !reflect.DeepEqual(any(list), decode(t, q.Answer)) {
				t.Errorf("%s is %v, the key says %s", q.Text, list, q.Answer)
			}
			continue
		}
		number, _ := strconv.Atoi(parts[2])
		got, missing := follow(t, roots[number-1], parts[3])
		if missing != "" || q.Answer == "absent" {
			if q.Answer != "absent" || !regexp.MustCompile(`^`+keyPattern+`$`).MatchString(missing) {
				t.Errorf("%s: the key says %s, and %q is missing", q.Text, q.Answer, missing)
			}
			continue
		}
		switch parts[1] {
		case "How many elements does":
			got = float64(len(got.([]any)))
		case "How many elements of":
			got = float64(len(matching(t, got, parts[4], parts[5])))
		}
		if !reflect.DeepEqual(got, decode(t, q.Answer)) {
			t.Errorf("%s is %v, the key says %s", q.Text, got, q.Answer)
		}
		for _, other := range key.Questions {
			if q.Type == "id" && strings.Contains(other.Text, q.Answer) {
				t.Errorf("%s gives away %s", other.Text, q.Answer)
			}
		}
	}
}

func TestKeyAgreesWithTheJSON(t *testing.T) {
	views := []string{graph("a", 12), graph("b", 40)}
	for seed := range uint64(3) {
		key := mustQuiz(t, seed, 300, views...).Key
		checkKey(t, key, views...)
		file := string(key.File())
		for _, questionType := range types {
			if questionType != typeReverse && !strings.Contains(file, `"type": "`+questionType+`"`) {
				t.Errorf("no question of type %s", questionType)
			}
		}
		if strings.Contains(file, "doc2.nodes have") {
			t.Error("a question counts 40 records")
		}
	}
}

func TestKeyAgreesWithTheCorpus(t *testing.T) {
	for _, file := range corpus.Measured(t) {
		view := file.Data
		if len(view) < 150_000 && json.Valid(view) {
			checkKey(t, mustQuiz(t, 1, 45, string(view)).Key, string(view))
		}
	}
}

func TestUsualAndUnusual(t *testing.T) {
	found := map[string]string{}
	for _, q := range mustQuiz(t, 1, 36, graph("a", 20)).Key.Questions {
		if strings.HasSuffix(q.Text, ".effects?") {
			found[q.Type] = q.Answer
		}
	}
	if want := map[string]string{"usual": "[]", "unusual": `["io"]`}; !reflect.DeepEqual(found, want) {
		t.Errorf("got %v", found)
	}
}

func TestAmbiguousPartsAreLeftOut(t *testing.T) {
	questions := mustQuiz(t, 1, 50, `{"twice":{"a":1,"a":2},"lone":"\ud800","\udc00":1,"hidden":"a\u200bb","fair":3}`).Key.Questions
	if want := []Question{{1, "lookup", "What is the value of doc1.fair?", "3"}}; !reflect.DeepEqual(questions, want) {
		t.Errorf("got %v", questions)
	}
}

func TestPromptsHoldTheDocumentsInShortLines(t *testing.T) {
	views := []string{graph("a", 40), `{"long":"` + strings.Repeat("é", 3000) + "```" + `"}`, "{\"n\":1}\n{\"n\":2}\n"}
	made := mustQuiz(t, 1, 20, views...)
	block := regexp.MustCompile("(?s)# doc\\d\n\n(?:````\n(.*?)\n````|```\n(.*?)\n```)\n")
	var questions []string
	for form, prompt := range []string{string(made.JSONPrompt), string(made.PithPrompt)} {
		for line := range strings.Lines(prompt) {
			if len(line) > 1801 || !utf8.ValidString(line) {
				t.Errorf("a line of %d bytes is too long or cut inside a character", len(line))
			}
		}
		blocks := block.FindAllStringSubmatch(strings.ReplaceAll(prompt, "↩\n", ""), -1)
		if len(blocks) != len(views) {
			t.Fatalf("%d documents in the prompt", len(blocks))
		}
		for i, b := range blocks {
			if form == 0 {
				if want := []string{views[0], views[1], `[{"n":1},{"n":2}]`}[i]; strings.ReplaceAll(b[1]+b[2], "\n", "") != want {
					t.Errorf("document %d is not its JSON", i+1)
				}
			} else if view, _, err := replay.Decode([]byte(b[1]+b[2]), replay.Options{}); err != nil || string(view) != views[i] {
				t.Errorf("document %d does not replay: %v", i+1, err)
			}
		}
		_, asked, _ := strings.Cut(prompt, "# Questions")
		questions = append(questions, asked)
	}
	if questions[0] != questions[1] || !strings.Contains(questions[0], "\nQ20. "+made.Key.Questions[19].Text) {
		t.Error("the prompts do not ask the key's questions")
	}
}
