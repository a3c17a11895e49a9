package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal"
)

func TestResultOfABotsMatchIsPosted(t *testing.T) {
	t.Parallel()
	var got atomic.Pointer[signal.Result]
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event struct{ Data signal.Result }
		if json.NewDecoder(r.Body).Decode(&event) == nil {
			got.Store(&event.Data)
		}
	}))
	defer site.Close()
	fails(t, serveCommand(t.TempDir(), "--results-url", site.URL), "--results-secret")
	s := serve(t, t.TempDir(), "--results-url", site.URL, "--results-secret", "whsec_"+strings.Repeat("abcd", 8))
	ann := testenv.Start(t, hindsight("bot", s.url, "--json", "--players=2", "--register", "--name=Ann", "--password", password))
	bob := testenv.Start(t, hindsight("bot", ann.AwaitOutput(`"link":"([^"]+)"`), "--json"))
	bob.AwaitOutput(`"checksums":\{"0"`)
	testenv.Check(t, bob.Cmd.Process.Signal(os.Interrupt))
	checksum := ann.AwaitOutput(`"outcome".*"checksum":"(\w+)"`)
	testenv.Eventually(t, "the post", func() bool { return got.Load() != nil })
	if r := got.Load(); !r.Agreed || !strings.HasPrefix(r.Game, "perihelion/") || strings.Contains(r.Game, " ") || r.Outcome.Checksum != checksum ||
		r.Outcome.Players[0].Account == 0 || !r.Outcome.Players[0].Won {
		t.Errorf("got %+v: %+v", r, r.Outcome)
	}
}
