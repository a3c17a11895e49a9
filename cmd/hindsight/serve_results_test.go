package main

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal"
)

func TestResultOfABotsMatchIsPosted(t *testing.T) {
	t.Parallel()
	site := newPostbox(t, "127.0.0.1")
	fails(t, serveCommand(t.TempDir(), site.flags[:2]...), "--results-secret")
	s := serve(t, t.TempDir(), site.flags...)
	ann := testenv.Start(t, hindsight("bot", s.url, "--json", "--players=2", "--register", "--name=Ann", "--password", password))
	bob := testenv.Start(t, hindsight("bot", ann.AwaitOutput(`"link":"([^"]+)"`), "--json"))
	bob.AwaitOutput(`"checksums":\{"0"`)
	testenv.Check(t, bob.Cmd.Process.Signal(os.Interrupt))
	checksum := ann.AwaitOutput(`"outcome".*"checksum":"(\w+)"`)
	testenv.Eventually(t, "the post", func() bool { return len(site.results()) > 0 })
	if r := site.results()[0]; !r.Agreed || !strings.HasPrefix(r.Game, "perihelion/") || strings.Contains(r.Game, " ") || r.Outcome.Checksum != checksum ||
		r.Outcome.Players[0].Account == 0 || !r.Outcome.Players[0].Won {
		t.Errorf("got %+v: %+v", r, r.Outcome)
	}
}

// postbox is a site that takes results.
type postbox struct {
	flags []string
	mu    sync.Mutex
	byID  map[string]signal.Result
}

func newPostbox(tb testing.TB, address string) *postbox {
	p := &postbox{byID: map[string]signal.Result{}}
	listener, err := net.Listen("tcp", address+":0")
	testenv.Check(tb, err)
	site := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event struct{ Data signal.Result }
		if json.NewDecoder(r.Body).Decode(&event) == nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.byID[event.Data.ID] = event.Data
		}
	})}}
	site.Start()
	tb.Cleanup(site.Close)
	p.flags = []string{"--results-url", site.URL, "--results-secret", "whsec_" + strings.Repeat("abcd", 8)}
	return p
}

func (p *postbox) results() []signal.Result {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Values(p.byID))
}

func TestBotKeepsAResultForItsNextRun(t *testing.T) {
	t.Parallel()
	site, data, resume := newPostbox(t, "127.0.0.1"), t.TempDir(), filepath.Join(t.TempDir(), "seat")
	flags := slices.Concat(site.flags, []string{"--listen=127.0.0.1:" + testenv.FreePort(t)})
	s := serve(t, data, flags...)
	ann := testenv.Start(t, hindsight("bot", s.url, "--json", "--players=2", "--matches=1", "--resume", resume))
	bob := testenv.Start(t, hindsight("bot", ann.AwaitOutput(`"link":"([^"]+)"`), "--json"))
	bob.AwaitOutput(`"route":"direct".*"checksums":\{"0".*"60"`)
	s.Kill()
	testenv.Check(t, bob.Cmd.Process.Signal(os.Interrupt))
	if out := ann.Succeed(); !strings.Contains(out, "It is kept, and sent the next time") || !strings.Contains(bob.Succeed(), "has not had this player's result") {
		t.Fatalf("the bots were not told:\n%s\n%s", out, bob.Printed())
	}
	s = serve(t, data, flags...)
	testenv.Start(t, hindsight("bot", s.url, "--resume", resume))
	testenv.Eventually(t, "the post", func() bool { return len(site.results()) > 0 })
	if r := site.results()[0]; !r.Agreed || !r.Outcome.Forfeit || r.Members[0].Fate != "won" || r.Members[1].Fate != "lost" {
		t.Errorf("got %+v: %+v", r, r.Outcome)
	}
	testenv.Eventually(t, "the report to be forgotten", func() bool {
		_, err := os.Stat(resume + ".reports")
		return err != nil
	})
}
