package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// staticHost builds an example for a server, and serves it as a games portal does: in a folder, with
// no page at the folder's own address. It returns the page's URL.
func staticHost(t *testing.T, game, server string, refuse func(path string) bool) string {
	t.Helper()
	dir := t.TempDir()
	if out, err := exec.Command(hindsight(t), "build", example(game), "--out", filepath.Join(dir, "7"), "--server", server).CombinedOutput(); err != nil {
		t.Fatalf("the build failed: %v\n%s", err, out)
	}
	return otherSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, err := os.Open(filepath.Join(dir, r.URL.Path))
		if err == nil {
			defer file.Close()
		}
		if err != nil || strings.HasSuffix(r.URL.Path, "/") || refuse(r.URL.Path) {
			http.NotFound(w, r)
			return
		}
		info, _ := file.Stat()
		http.ServeContent(w, r, r.URL.Path, info.ModTime(), file)
	})) + "7/index.html"
}

func TestStaticSiteOnAPortal(t *testing.T) {
	t.Parallel()
	s := serve(t, "--no-page", "--secret", "open sesame")
	var mended atomic.Bool
	var downloads atomic.Int32
	url := staticHost(t, "trails", s.url, func(path string) bool {
		if strings.Contains(path, ".wasm") {
			downloads.Add(1)
		}
		return strings.HasSuffix(path, "/lobby.js") && !mended.Load()
	})

	t.Log("a script that fails to load leaves a sentence and a way on")
	p := newPerson(t)
	p.expectError("404")
	p.visit(url)
	p.awaitText("The page could not start")
	mended.Store(true)
	p.anew(func() { p.clickIfThere("Reload") })

	t.Log("other games on the origin find no login and no secret")
	p.click("Guest")
	p.fill("Server secret", "open sesame")
	p.click("Continue")
	p.logIn("Register", "Ann", "first password")
	p.awaitText("You are logged in")
	invite := p.createRoom()
	if stored := read[string](p.page, "JSON.stringify([localStorage, sessionStorage])"); strings.Contains(stored, "sesame") || strings.Contains(stored, "account") {
		t.Errorf("the storage holds %s", stored)
	}

	t.Log("WebKit, which has no WebRTC here, follows the invite, downloads the game once, and plays")
	downloads.Store(0)
	w := openInWebKit(t, invite)
	w.awaitProblem("This server is private", "Ask its host")
	w.set("Server secret", "open sesame")
	w.click("Continue")
	settle(2, p.page, w.page)
	startMatch(p.page, w.page)
	agree(p.page, w.page)
	if route, n := w.status().Peers[0].Route, downloads.Load(); route != ui.Relay || n != 1 {
		t.Errorf("it played by the route %s, after %d downloads", route, n)
	}
}

func TestRefusedAccessToTheLocalNetworkIsNamed(t *testing.T) {
	t.Parallel()
	url := staticHost(t, "trails", serve(t, "--no-page").localURL, func(string) bool { return false })
	host := strings.Split(url, "/")[2]
	url = strings.Replace(url, testenv.Address, "portal.test", 1)
	origin := strings.TrimSuffix(url, "/7/index.html")
	chromium(t, chromedp.Flag("host-resolver-rules", "MAP portal.test "+testenv.Address),
		chromedp.Flag("ip-address-space-overrides", host+"=public"), chromedp.Flag("unsafely-treat-insecure-origin-as-secure", origin))
	p := open(t, url)
	permit := func(setting string) {
		c := chromedp.FromContext(p.ctx)
		testenv.Check(t, c.Browser.Call(p.ctx, "Browser.setPermission",
			object{"permission": object{"name": "loopback-network"}, "setting": setting, "browserContextId": c.BrowserContextID}, nil))
	}
	permit("denied")
	p.expectError("WebSocket connection")
	p.click("Create room")
	p.awaitProblem("Can't reach the server", "local network")
	permit("granted")
	p.click("Try again")
	p.awaitPhase(ui.Lobby)
}

func TestOtherGamesOnAPortalCannotUseASeat(t *testing.T) {
	t.Parallel()
	url := staticHost(t, "trails", serve(t, "--no-page").url, func(string) bool { return false })
	p := open(t, url)
	invite := p.createRoom()
	stored := read[string](p.page, "JSON.stringify([localStorage, sessionStorage])")
	token := regexp.MustCompile(`seat ([A-Z2-7]{26})`).FindStringSubmatch(stored)
	if strings.Contains(stored, p.status().Room) || token == nil {
		t.Fatalf("the storage holds %s", stored)
	}

	t.Log("what is stored as its token is only a newcomer's, even with the code")
	file := filepath.Join(t.TempDir(), "token")
	testenv.Check(t, os.WriteFile(file, []byte(invite+"\n"+token[1]+"\n"), 0o600))
	start(t, hindsight(t), "bot", invite, "--game", example("trails"), "--resume", file)
	settle(2, p.page)

	t.Log("a reload and a new tab get the seat back")
	p.reload()
	p.until("s.seat === 0 && s.players === 2")
	next := p.sibling()
	p.close()
	next.visit(invite)
	next.until("s.seat === 0 && s.players === 2")
}
