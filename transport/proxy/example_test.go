//go:build unix

package proxy_test

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/pith/pith/transport/proxy"
)

func ExampleRun() {
	const answer = `{"id":1,"result":{"content":[{"type":"text","text":"{ \"open\": true }"}]}}`
	server := exec.Command("sh", "-c", `read call; printf '%s\n' "$0"`, answer)
	client := strings.NewReader(`{"id":1,"method":"tools/call","params":{"name":"status"}}` + "\n")
	_, savings, err := proxy.Run(server, client, os.Stdout, proxy.Options{Exclude: []string{"export_*"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(savings.Results, savings.Shown < savings.Sent)
	// Output:
	// {"id":1,"result":{"content":[{"type":"text","text":"{\"open\":true}"}]}}
	// 1 true
}
