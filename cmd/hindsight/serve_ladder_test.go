package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal"
)

var loginSecret = strings.Repeat("k", 32)

func tokenOf(t *testing.T, name string) string {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: []byte(loginSecret)}, nil)
	testenv.Check(t, err)
	token, err := jwt.Signed(signer).Claims(map[string]any{"sub": "id of " + name, "name": name, "room": "final", "aud": "hindsight", "exp": time.Now().Unix() + 3600}).Serialize()
	testenv.Check(t, err)
	return token
}

// playFinal has Ann beat Bob, each by way of a server of their own.
func playFinal(t *testing.T, site *postbox, annsURL, bobsURL string, flags ...string) signal.Result {
	t.Helper()
	flags = append(flags, "--json", "--players=2", "--matches=1", "--token")
	ann := testenv.Start(t, hindsight(slices.Concat([]string{"bot", annsURL}, flags, []string{tokenOf(t, "Ann") + "\r\n"})...))
	ann.AwaitOutput(`"link"`)
	bob := testenv.Start(t, hindsight(slices.Concat([]string{"bot", bobsURL}, flags, []string{tokenOf(t, "Bob")})...))
	bob.AwaitOutput(`"checksums":\{"0".*"120"`)
	testenv.Check(t, bob.Cmd.Process.Signal(os.Interrupt))
	testenv.Eventually(t, "the post", func() bool { return len(site.results()) > 0 })
	r := site.results()[0]
	if r.Room != "final" || r.Members[0].Subject != "id of Ann" || r.Members[0].Fate != "won" || r.Outcome.Players[1].Subject != "id of Bob" {
		t.Fatalf("got %+v: %+v", r, r.Outcome)
	}
	return r
}

func download(t *testing.T, url string, status int) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	testenv.Check(t, err)
	response, err := http.DefaultClient.Do(request)
	testenv.Check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		t.Fatalf("%s gave %s: %s", url, response.Status, body)
	}
	return body
}

func TestMatchOverTwoNodesIsVerifiedAndRatedOnce(t *testing.T) {
	t.Parallel()
	site := newPostbox(t, "127.0.0.1")
	flags := slices.Concat(site.flags, []string{"--login-secret", loginSecret, "--database", testenv.StartPostgres(t).NewDatabase(t)})
	a, b := serve(t, t.TempDir(), flags...), serve(t, t.TempDir(), flags...)
	r := playFinal(t, site, a.url, b.url)
	var ladder proto.Ladder
	testenv.Check(t, json.Unmarshal(download(t, b.url+"ladder?game=perihelion", http.StatusOK), &ladder))
	if want := []proto.Rung{{Place: 1, Name: "Ann", Value: 1662, Matches: 1}, {Place: 2, Name: "Bob", Value: 1338, Matches: 1}}; !r.Verified || !slices.Equal(ladder.Ratings.Top, want) {
		t.Fatalf("the result is %+v, and the ladder %+v", r, ladder)
	}
	file := filepath.Join(t.TempDir(), "final.replay")
	testenv.Check(t, os.WriteFile(file, download(t, r.ReplayFile, http.StatusOK), 0o600))
	if out := succeeds(t, hindsight("replay", "verify", file)); !strings.Contains(out, r.Outcome.Checksum) {
		t.Errorf("the result has %s, and its replay says %s", r.Outcome.Checksum, out)
	}
	if strings.Contains(a.Printed()+b.Printed(), "eyJ") {
		t.Error("a log has a token")
	}
}

func TestHostCanTurnTheLadderOff(t *testing.T) {
	t.Parallel()
	site := newPostbox(t, "127.0.0.1")
	s := serve(t, t.TempDir(), append(site.flags, "--login-secret", loginSecret, "--no-ladder")...)
	if r := playFinal(t, site, s.url, s.url); !r.Verified || r.Members[0].Rating != 0 {
		t.Errorf("got %+v", r)
	}
	download(t, s.url+"ladder?game=perihelion", http.StatusNotFound)
}

func TestGameIsVerifiedOnlyWithItsReferee(t *testing.T) {
	t.Parallel()
	const game = "../../wasm/examples/trails"
	program := filepath.Join(t.TempDir(), "referee")
	succeeds(t, hindsight("referee", game, "--out", program))
	fails(t, serveCommand(t.TempDir(), "--referee", program+"-missing"), "--referee")
	for _, flags := range [][]string{nil, {"--referee", program, "--replay-page", "https://example.com/trails/"}} {
		site := newPostbox(t, "127.0.0.1")
		s := serve(t, t.TempDir(), slices.Concat(site.flags, flags, []string{"--login-secret", loginSecret, "--no-page"})...)
		r := playFinal(t, site, s.url, s.url, "--game", game)
		if refereed := flags != nil; !r.Agreed || r.Verified != refereed || strings.HasPrefix(r.ReplayPage, "https://example.com/trails/?replay=") != refereed {
			t.Errorf("with %v: %+v", flags, r)
		}
	}
}
