package splice

import (
	"encoding/json"
	"testing"
)

func TestOnlyWhatIsChangedChanges(t *testing.T) {
	c := Object([]byte(` { "a" : 1e400 , "\u0062":[ 1 ,2 ], "c":"x" } `))
	list := c.Array("b")
	list.Items[0].Value = nil
	list.Append([]byte("3"))
	c.Set("b", list.Join())
	c.Remove("c")
	c.Set(`d"`, []byte("null"))
	if got, want := string(c.Join()), ` { "a" : 1e400 , "\u0062":[2,3 ],"d\"":null } `; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if c.Has(`d"`) || !c.Has("a") || c.Text("a") != "" {
		t.Error("null counts as a value, or a number as text")
	}
}

func FuzzCutAndJoin(f *testing.F) {
	f.Add(` {"a" : [1, 2] , "a":"\ud800"}` + "\r\n")
	f.Add(`[1,]`)
	f.Add(`[] []`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range []*Container{Object([]byte(text)), Array([]byte(text))} {
			if c.Valid() && (string(c.Join()) != text || !json.Valid([]byte(text))) {
				t.Fatalf("cut and joined: %q", c.Join())
			}
		}
	})
}
