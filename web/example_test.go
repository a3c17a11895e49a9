package web_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/hindsight-netplay/hindsight/web"
)

// A site can live under any path of another server.
func Example() {
	site, err := web.New(web.Config{Server: "https://signal.example.com"})
	if err != nil {
		log.Fatal(err)
	}
	// A real program reads its game.wasm, and wasm_exec.js from GOROOT/lib/wasm.
	site.Publish(web.Build{Title: "Race", WASM: []byte("\x00asm"), Exec: []byte("// ...")})

	mux := http.NewServeMux()
	mux.Handle("/race/", http.StripPrefix("/race", site))

	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/race/", nil))
	fmt.Println(response.Code, response.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}
