package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// hostPage serves a page that notes the events of its games in window.events.
func hostPage(tb testing.TB, body *string) string {
	tb.Helper()
	return otherSite(tb, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><body style="margin: 0"><script>
			window.events = [];
			for (const name of ["join", "leave", "start", "end", "error"]) {
				addEventListener("hindsight-" + name, (e) => events.push({name, from: e.target.id, ...e.detail}));
			}</script>`+*body)
	}))
}

// A frame drives the game inside a tab's element.
type frame struct {
	tab     *tab
	element string
	context atomic.Int64
}

// frame returns the page that the element will load next from the given server.
func (t *tab) frame(element, server string) page {
	f := &frame{tab: t, element: element}
	testenv.Check(t.tb, chromedp.Listen(t.ctx, func(event any) {
		if created, ok := event.(*runtime.EventExecutionContextCreated); ok && created.Context.Origin+"/" == server {
			f.context.Store(int64(created.Context.ID))
		}
	}))
	return page{tb: t.tb, driver: f}
}

func (f *frame) evaluate(script string) (json.RawMessage, error) {
	if f.context.Load() == 0 {
		return nil, fmt.Errorf("%s has not loaded", f.element)
	}
	return f.tab.evaluateIn(int(f.context.Load()), script)
}

func (f *frame) clickAt(at point) {
	// A frame's scrolling reaches its host page a little later, and the browser aims a click by what it last drew.
	f.tab.run("for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame)")
	corner := read[point](f.tab.page, f.element+".getBoundingClientRect().toJSON()")
	f.tab.clickAt(point{corner.X + at.X, corner.Y + at.Y})
}

func TestEmbeddedGamePlaysAgainstThePlainLink(t *testing.T) {
	t.Parallel()
	s := serve(t)
	plain := open(t, s.url)
	plain.click("Embed this game")
	body := read[string](plain.page, control("Snippet")+".value")
	plain.click("Close")
	body = strings.Replace(body, "<hindsight-game", `<hindsight-game id="game" name="Visitor" invite`, 1) + `<input id="note"><p style="height: 200vh">`
	url := hostPage(t, &body)

	host := newPerson(t)
	host.resize(screen{width: 400, height: 340})
	game := host.frame("game", s.url)
	host.visit(url)
	invite := game.createRoom()
	room := game.status().Room
	if invite != url+"#"+room {
		t.Errorf("the invite is %s, which is not the host page", invite)
	}
	host.await(`events.some((e) => e.name === "join" && e.invite === ` + quoted(invite) + `)`)
	plain.fill("Room code", room)
	plain.click("Join")
	settle(2, game, plain.page)
	plain.awaitText("Visitor")
	startMatch(game, plain.page)
	host.await(`events.some((e) => e.name === "start" && e.players[0].name === "Visitor")`)
	host.has(`events.find((e) => e.name === "start")`, "room seat players")

	t.Log("the frame says when it lacks the keyboard, and keeps the keys once it has it")
	host.run(`note.focus({preventScroll: true}); scrollTo(0, 0)`)
	game.click("Click here to take the controls")
	game.await("document.hasFocus()")
	game.run(`window.kept = 0; addEventListener("keydown", (event) => (kept += event.defaultPrevented))`)
	host.press("ArrowDown", "Space")
	agree(game, plain.page)
	if scrolled := read[float64](host.page, "scrollY"); scrolled != 0 || read[int](game, "kept") != 2 {
		t.Errorf("the game did not keep both keys, and the host page scrolled by %g", scrolled)
	}

	t.Log("the seat survives a reload of the host page")
	host.reload()
	game.until(`s.phase === "playing" && s.seat === 0 && s.players === 2`)

	t.Log("a friend follows the invite to the host page")
	friend := open(t, invite)
	friend.await(`events.some((e) => e.name === "join" && e.seat === -1 && e.room === ` + quoted(room) + `)`)
	friend.run("await game.leave()")
	friend.close()

	plain.click("Menu", "Ask to stop")
	game.click("Agree to stop")
	host.await(`events.some((e) => e.name === "end")`)
	end := read[ui.Outcome](host.page, `events.find((e) => e.name === "end")`)
	host.has(`events.find((e) => e.name === "end")`, "room seat match frames checksum stopped players")
	host.has(`events.find((e) => e.name === "end").players[0]`, "name won score")
	plain.awaitPhase(ui.Results)
	if saved := plain.saveReplay(); end.Checksum != saved.checksum || len(end.Players) != 2 || !end.Stopped {
		t.Errorf("the result event is %+v, and the other player ended on %s", end, saved.checksum)
	}
	if status := read[ui.Status](host.page, "game.status()"); status.Phase != ui.Results || status.Room != room {
		t.Errorf("the element's status is %+v", status)
	}
}

func TestElementsLoadLateAndKeepToThemselves(t *testing.T) {
	t.Parallel()
	s := serve(t)
	body := `<script src="` + s.url + `embed.js"></script><p style="height: 300vh"></p>
		<hindsight-game id="one"></hindsight-game><p style="height: 300vh"></p><hindsight-game id="two" spectate></hindsight-game>`
	host := open(t, hostPage(t, &body))
	const frames = `[one, two].filter((e) => e.shadowRoot.querySelector("iframe")).length`
	host.run("await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
	if n := read[int](host.page, frames); n != 0 {
		t.Errorf("%d games loaded while out of sight", n)
	}
	host.run("one.scrollIntoView()")
	host.await(frames + " === 1")

	if code := read[string](host.page, `one.join("ACFH-JKMQ-RTWX").catch((error) => error.code)`); code != "no-room" {
		t.Errorf("joining no room gave %q", code)
	}
	host.await(`events.some((e) => e.name === "error" && e.from === "one" && e.code === "no-room")`)
	room := read[string](host.page, "one.join().then((joined) => joined.room)")
	host.run(`two.setAttribute("room", ` + quoted(room) + `); two.scrollIntoView()`)
	host.await(`events.some((e) => e.name === "join" && e.from === "two" && e.seat === -1)`)

	t.Log("a message from anywhere else counts at neither end")
	host.run(`
		postMessage({hindsight: 1, event: "end", detail: {}}, "*");
		window.target = one.shadowRoot.querySelector("iframe").contentWindow;
		const helper = document.body.appendChild(document.createElement("iframe"));
		helper.contentWindow.eval('parent.target.postMessage({hindsight: 1, id: 99, call: "leave"}, "*")');`)
	if status := read[ui.Status](host.page, "one.status()"); status.Room != room || read[bool](host.page, `events.some((e) => e.name === "end")`) {
		t.Errorf("a stray message was obeyed: %+v", status)
	}

	host.await("(await one.status()).peers.length === 1")
	host.run("window.removed = two; two.remove()")
	host.await(`!removed.shadowRoot.querySelector("iframe") && (await one.status()).peers.length === 0`)
}

func TestElementFollowsItsPage(t *testing.T) {
	t.Parallel()
	s := serve(t)
	room := sit(t, signalclient.Options{Server: s.url}, "Ann").room // of another game
	body := `<script type="module" src="` + s.url + `embed.js"></script><hindsight-game id="game" invite></hindsight-game>`
	host := open(t, hostPage(t, &body)+"#read-more-here")
	host.await(`events.some((e) => e.code === "bad-src")`)
	if code := read[string](host.page, `game.status().catch((error) => error.code)`); code != "bad-src" {
		t.Errorf("a call without a src gave %q", code)
	}

	t.Log("a src that comes late loads the game, and the page's own anchor is no invite")
	host.run(`game.setAttribute("src", ` + quoted(s.url) + `)`)
	host.await(`game.shadowRoot.querySelector("iframe")`)
	host.await(`(await game.status()).phase === "home"`)

	t.Log("an invite that is pasted in the address bar loads no new document")
	host.run("location.hash = " + quoted(room))
	host.await(`events.some((e) => e.code === "other-version")`)
}

func TestServerRestrictsWhoEmbeds(t *testing.T) {
	t.Parallel()
	var body string
	friend, stranger := hostPage(t, &body), hostPage(t, &body)
	s := serve(t, "--allow-embed", friend)

	body = `<iframe id="plain" src="` + s.url + `" style="border: 0; width: 400px; height: 300px"></iframe>`
	host := newPerson(t)
	game := host.frame("plain", s.url)
	host.visit(friend)
	if invite := game.createRoom(); !strings.HasPrefix(invite, s.url+"#") {
		t.Errorf("a plain frame's invite is %s", invite)
	}

	body = `<script src="` + s.url + `embed.js"></script><hindsight-game></hindsight-game>`
	host.expectError("frame-ancestors")
	host.visit(stranger)
	host.await(`events.some((e) => e.name === "error" && e.code === "not-loaded")`)
	if code := read[string](host.page, `document.querySelector("hindsight-game").join().catch((error) => error.code)`); code != "not-loaded" {
		t.Errorf("a call after that gave %q", code)
	}
}
