package signal_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/hindsight-netplay/hindsight/signal"
)

// Mount the server in your own. Games then connect to https://your.site/play/.
func Example() {
	server, err := signal.New(signal.Config{Secret: "open sesame"})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	mux := http.NewServeMux()
	mux.Handle("/play/", http.StripPrefix("/play", server))

	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/play/healthz", nil))
	fmt.Print(response.Body)
	// Output: ok
}
