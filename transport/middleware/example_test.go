package middleware_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/pith/pith/transport/middleware"
)

func Example() {
	stock := "[" + strings.Repeat(`{"item":"bolt","count":12},`, 999) + `{"item":"nut","count":3}]`
	api := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, stock)
	})

	server := httptest.NewServer(middleware.Handler(api))
	defer server.Close()
	client := &http.Client{Transport: middleware.Transport(nil)}

	resp, err := client.Get(server.URL)
	if err != nil {
		log.Print(err)
		return
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	fmt.Println(resp.Header.Get("Content-Type"), len(body), string(body) == stock, err)
	// Output: application/json 26999 true <nil>
}
