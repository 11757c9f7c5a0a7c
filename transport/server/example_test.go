package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/server"
)

func ExampleNew() {
	folder, err := os.MkdirTemp("", "pith")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	views, err := cache.Open(folder, cache.Options{})
	if err != nil {
		panic(err)
	}
	defer views.Close()
	service, err := server.New(server.Options{Cache: views, Token: "secret"})
	if err != nil {
		panic(err)
	}

	// A program would give the handler to its http.Server.
	request := httptest.NewRequest(http.MethodPost, "/v1/encode?legend=false", strings.NewReader(`{"bolts":12}`))
	request.Header.Set("Authorization", "Bearer secret")
	response := httptest.NewRecorder()
	service.ServeHTTP(response, request)
	fmt.Print(response.Body)
	// Output:
	// pith1 91dc3e072c1ac854f07fab13616f9532 12
	// --
	// --
	// {bolts=12}
}
