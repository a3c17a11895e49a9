package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// firstRelease is the commit whose sites and bots must work with every later
// server. .tools/soak.sh names it too, to fetch its modules.
const firstRelease = "8f9d6df"

func TestSoakFirstReleaseWorksWithTodaysServer(t *testing.T) {
	testenv.Soak(t)
	source, old := buildFirstRelease(t)
	t.Run("its examples", func(t *testing.T) { examplesStillWork(t, source) })
	t.Run("SQLite", func(t *testing.T) {
		clientsStillWork(t, source, old, func(t *testing.T, flags ...string) string { return serve(t, flags...).url })
	})
	t.Run("three nodes", func(t *testing.T) { clientsStillWork(t, source, old, serveThreeNodes) })
}

// serveThreeNodes returns the URL of a balancer that takes them in turn.
func serveThreeNodes(t *testing.T, flags ...string) string {
	flags = append(flags, "--database", testenv.StartPostgres(t).NewDatabase(t))
	var nodes []http.Handler
	for range 3 {
		node, err := url.Parse(serve(t, flags...).url)
		testenv.Check(t, err)
		nodes = append(nodes, httputil.NewSingleHostReverseProxy(node))
	}
	var turn atomic.Int32
	return otherSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { nodes[int(turn.Add(1))%len(nodes)].ServeHTTP(w, r) }))
}

// examplesStillWork compiles its games and its examples of the API, unchanged, against today's module.
func examplesStillWork(t *testing.T, source string) {
	dir := t.TempDir()
	today, err := filepath.Abs(root)
	testenv.Check(t, err)
	runIn(t, source, "sh", "-ec", `cp -r --parents wasm/examples $(find . -name example_test.go) "$0"; cp "$1/go.mod" "$1/go.sum" "$0"`, dir, today)
	const module = "github.com/hindsight-netplay/hindsight"
	runIn(t, dir, "go", "mod", "edit", "-module=example.com/first", "-require="+module+"@v0.0.0", "-replace="+module+"="+today)
	runIn(t, dir, "go", "test", "-vet=off", "-c", "-o", os.DevNull, "./...")
	runIn(t, dir, "env", "GOOS=js", "GOARCH=wasm", "go", "build", "./wasm/examples/...")
}

func clientsStillWork(t *testing.T, source, old string, serve func(t *testing.T, flags ...string) (url string)) {
	const secret = "open sesame"
	today, server, files := hindsight(t), serve(t), t.TempDir()
	runIn(t, source, old, "build", "./wasm", "--out", files, "--server", server)
	site := otherSite(t, http.FileServerFS(os.DirFS(files)))

	t.Run("its bots", func(t *testing.T) {
		url := serve(t, "--no-page", "--secret", secret)
		account := []string{"--secret", secret, "--name", "Grace", "--password", "correct horse"}
		admin := startBot(t, old, url, append(account, "--register", "--players", "3")...)
		invite := admin.link()
		direct := startBot(t, old, invite, account...)
		relayed := startBot(t, old, invite, "--secret", secret, "--no-webrtc")
		sameChecksums(t, admin.confirms(3), direct.confirms(3), relayed.confirms(3))
	})

	t.Run("its site", func(t *testing.T) {
		admin, guest, invite := meet(t, site)
		bot := startBot(t, old, invite)
		settle(3, admin.page, guest.page)
		startMatch(admin.page, guest.page)
		guest.press("Space")
		last := bot.confirms(3)
		agree(admin.page, guest.page)
		sameChecksums(t, admin.status(), last)
	})

	t.Run("its embed.js around today's page", func(t *testing.T) {
		body := `<script src="` + site + `embed.js"></script><hindsight-game id="game" src="` + server + `"></hindsight-game>`
		host := newPerson(t)
		game := host.frame("game", server)
		host.visit(hostPage(t, &body))
		host.run("game.join()")
		host.await(`events.some((e) => e.name === "join")`)
		bot := startBot(t, today, server+"#"+game.status().Room)
		settle(2, game)
		startMatch(game)
		sameChecksums(t, bot.confirms(2), game.status())
		host.await(`events.some((e) => e.name === "start")`)
	})

	t.Run("today's bots find the server from its site", func(t *testing.T) {
		admin := startBot(t, today, site, "--players", "2")
		guest := startBot(t, today, admin.link())
		sameChecksums(t, admin.confirms(2), guest.confirms(2))
	})

	// The protocol between players has changed, and its version keeps the two apart.
	t.Run("the two releases are told to reload", func(t *testing.T) {
		admin := startBot(t, old, site, "--players", "2")
		guest := startBot(t, today, admin.link())
		guest.Await("a match or a refusal", func() bool { return !guest.Running() || guest.progress().Phase == ui.Playing })
		if guest.Running() {
			t.Error("today's bot got into a room of the first release")
		} else if line := guest.Refuse(); !strings.Contains(line, "another version of it. Reload") {
			t.Errorf("today's bot printed %q", line)
		}
	})
}

// buildFirstRelease returns the folder of its source, and its command.
func buildFirstRelease(t *testing.T) (source, program string) {
	t.Helper()
	git := testenv.Need(t, "git", "install git")
	if exec.Command(git, "-C", root, "cat-file", "-e", firstRelease+"^{commit}").Run() != nil {
		testenv.Missing(t, "commit "+firstRelease, "run it in a full clone, or after `git fetch --unshallow`")
	}
	source, out := t.TempDir(), t.TempDir()
	archive, program := filepath.Join(out, "source.tar"), filepath.Join(out, "hindsight")
	runIn(t, root, git, "archive", "--output", archive, firstRelease)
	runIn(t, source, "tar", "xf", archive)
	runIn(t, source, "go", "build", "-buildvcs=false", "-o", program, "./cmd/hindsight")
	return source, program
}

// runIn runs a program that must succeed, for as long as it takes.
func runIn(t testing.TB, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
}

// A bot is `hindsight bot`, of either release.
type bot struct{ *testenv.Process }

func startBot(t *testing.T, program, link string, flags ...string) bot {
	t.Helper()
	return bot{start(t, program, append([]string{"bot", link, "--json"}, flags...)...)}
}

func (b bot) link() string { return b.AwaitOutput(`{"link":"(.*)"}`) }

// progress returns the latest status that the bot has printed.
func (b bot) progress() ui.Status {
	for _, line := range slices.Backward(b.Stdout.Lines()) {
		var report struct{ Progress *ui.Status }
		if json.Unmarshal([]byte(line), &report) == nil && report.Progress != nil {
			return *report.Progress
		}
	}
	return ui.Status{}
}

// confirms waits until a match of so many players has confirmed five seconds.
func (b bot) confirms(players int) (s ui.Status) {
	b.Await("300 confirmed frames", func() bool {
		s = b.progress()
		return s.Players == players && s.Checksums[300] != ""
	})
	return s
}
