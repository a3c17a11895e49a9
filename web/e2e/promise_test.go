package e2e

import (
	"slices"
	"strings"
	"testing"
)

// What scripts were promised in the first release. A list may grow, never shrink.
const (
	statusFields = "phase room seat players admin setup frame confirmed rollbacks rollbackFrames stalls inputDelay " +
		"desyncs resyncs malformed peers checksums"
	peerFields = "id name seat rttMs loss route"
)

// has fails unless the object that an expression gives has each of some fields,
// with a value.
func (p page) has(expression, fields string) {
	p.tb.Helper()
	got := read[object](p, expression)
	if missing := slices.DeleteFunc(strings.Fields(fields), func(field string) bool { return got[field] != nil }); len(missing) > 0 {
		p.tb.Errorf("%s lacks %v", expression, missing)
	}
}

// Events of a match, the invite attribute and the accessible names are checked
// where they are used.
func TestPromisedAttributesMethodsAndFields(t *testing.T) {
	t.Parallel()
	s := serve(t)
	plain := open(t, s.url+"?name=Ann&spectate=0")
	plain.has("hindsight.status()", statusFields)
	plain.createRoom()
	room := plain.status().Room

	body := `<script src="` + s.url + `embed.js"></script>
		<hindsight-game id="game" src="` + s.url + `" room="` + room + `" name="Bob" title="Our game" spectate></hindsight-game>`
	host := newPerson(t)
	game := host.frame("game", s.url)
	host.visit(hostPage(t, &body))
	host.await(`events.some((e) => e.name === "join" && e.seat === -1)`)
	host.has(`events[0]`, "room invite seat")
	if title := read[string](host.page, `game.shadowRoot.querySelector("iframe").title`); title != "Our game" {
		t.Errorf("the frame is named %q", title)
	}

	t.Log("a spectator who takes a seat has it after a reload")
	game.click("Take a seat")
	plain.until(`s.players === 2 && s.seat === 0 && s.peers[0].name === "Bob"`)
	startMatch(plain.page, game)
	host.reload()
	game.until(`s.seat === 1 && s.peers[0].name === "Ann"`)
	host.has("game.status()", statusFields)
	plain.until("s.peers.length === 1")
	plain.has("hindsight.status()", statusFields)
	plain.has("hindsight.status().peers[0]", peerFields)

	t.Log("a code that is none leaves the room, as the event says")
	host.await(`events.some((e) => e.name === "join")`)
	if code := read[string](host.page, `game.join("nonsense").catch((error) => error.code)`); code != "bad-code" {
		t.Errorf("a bad code gave %q", code)
	}
	host.has(`events.find((e) => e.name === "leave")`, "room")
	host.has(`events.find((e) => e.name === "error")`, "code text")
	game.until(`s.room === ""`)

	host.run(`game.removeAttribute("spectate")`)
	host.has("game.join()", "room invite seat")
	host.run(`game.removeAttribute("room")`)
	game.until(`s.phase === "home"`)
}
