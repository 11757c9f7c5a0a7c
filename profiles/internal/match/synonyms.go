package match

import (
	"strings"
	"sync"
)

// Each line holds words that programmers use for one another.
const synonymGroups = `
limit max maximum cap bound restrict exceed
remove delete drop evict discard erase strip purge clear
create make new build construct generate
get fetch retrieve obtain lookup find search locate
check validate verify ensure valid
parse decode unmarshal deserialize scan
encode marshal serialize format render
write emit output print save store
read load consume input
send transmit submit
start begin open launch spawn run
stop close end finish shutdown terminate kill halt
cancel abort interrupt
copy clone duplicate
change set update modify replace alter
add append insert register attach
join merge combine concatenate
split cut separate divide
error fail failure fault
reject refuse deny forbid
allow permit accept enable
timeout deadline expire
old stale expired
big bigger large larger huge
small smaller short shorter
fast faster quick
upload post
part partial portion
route path pattern
idle unused
size length len count number num
directory dir folder
temporary temp tmp scratch
permission mode access
connection conn socket session
string text str
character char rune letter
integer int number numeric
list slice array
map dictionary table
field member property attribute
function func callback
argument arg parameter param
configuration config option setting
authentication auth credential password login
wait block sleep pause
retry again repeat
skip ignore omit
sort order
compare equal match same
convert turn transform translate
whitespace space blank
current now
escape quote sanitize
move rename
iterate walk loop traverse range
`

// synonymsOf maps a stem to the stems of like meaning.
var synonymsOf = sync.OnceValue(func() map[string][]string {
	byStem := map[string][]string{}
	for line := range strings.Lines(synonymGroups) {
		group := strings.Fields(line)
		for i, word := range group {
			group[i] = stemOf(word)
		}
		for _, stem := range group {
			byStem[stem] = append(byStem[stem], group...)
		}
	}
	return byStem
})
