package e2e

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
)

// sitter is a guest who joins a room, or opens one, and does nothing there.
type sitter struct {
	*signalclient.Client
	room string
}

func sit(tb testing.TB, options signalclient.Options, name string) sitter {
	tb.Helper()
	c, err := signalclient.Dial(tb.Context(), options)
	testenv.Check(tb, err)
	tb.Cleanup(c.Close)
	_, err = c.Guest(tb.Context(), name)
	testenv.Check(tb, err)
	c.Send(proto.Live{Join: &proto.Join{Game: "chess/1", Token: rand.Text(), Life: 1}})
	for m := range c.Receive() {
		if m.Joined != nil {
			return sitter{c, m.Joined.Code}
		}
	}
	return sitter{Client: c}
}

func (s sitter) awaitEnd(tb testing.TB, code proto.Code) {
	tb.Helper()
	testenv.Eventually(tb, "a player to be told "+string(code), func() bool { return s.Err() != nil && s.Err().Code == code })
}

func TestOperatorKicksBansAndCloses(t *testing.T) {
	const markup, password = "<img src=x>", "cafe\u0301\u00a0au lait, with a long tail to pass the size of one block of the hash"
	s := serve(t, "--no-page", "--secret", "open sesame", "--operator-secret", "keys to the castle")
	options := signalclient.Options{Server: s.url, Secret: "open sesame"}
	boss, err := signalclient.Dial(t.Context(), options)
	testenv.Check(t, err)
	defer boss.Close()
	_, err = boss.Register(t.Context(), "Boss, Jr=1", password)
	testenv.Check(t, err)
	owner := sit(t, options, "Calm Otter")
	options.Room = owner.room
	rude, worse := sit(t, options, markup), sit(t, options, "Sly Fox")

	page := open(t, s.url+"operator")
	page.awaitText("needs https, or localhost")
	page.visit(s.localURL + "operator")
	page.fill("Name", "boss, jr=1")
	page.fill("Password", password)
	page.click("Log in")
	page.awaitText("needs its secret")
	page.fill("Server secret", "open sesame")
	page.click("Log in")
	page.awaitText("Only operators")
	page.fill("Operator secret", " keys to the castle ")
	page.click("Log in")
	page.awaitText(markup)

	page.reload()
	page.click("Kick "+markup, "Confirm")
	rude.awaitEnd(t, proto.Kicked)
	page.await("!" + control("Kick "+markup)) // The rows below move up.
	page.click("Ban Sly Fox")
	page.awaitText("also hits Calm Otter")
	page.click("Confirm")
	worse.awaitEnd(t, proto.Banned)
	sit(t, options, "Sly Fox Again").awaitEnd(t, proto.Banned)
	page.await(control("Unban Sly Fox"))
	page.resize(desktop)
	page.shoot("operator")
	page.click("Unban Sly Fox")
	page.await("!" + control("Unban Sly Fox"))
	sit(t, options, "Good Fox")
	page.awaitText("Good Fox") // The list keeps itself fresh.

	page.click("Close room "+owner.room, "Cancel", "Close room "+owner.room, "Confirm")
	owner.awaitEnd(t, proto.RoomClosed)
	page.await("!" + control("Close room "+owner.room))
	page.click("Log out")
	page.await(control("Log in"))
	for _, secret := range []string{"sesame", "castle", owner.room} {
		if strings.Contains(s.Printed(), secret) {
			t.Errorf("the log shows %q", secret)
		}
	}
}

func TestOperatorSecretAloneOpensThePageAndOutlastsARestart(t *testing.T) {
	t.Parallel()
	s := serve(t, "--no-page", "--no-guests", "--operator-secret", "keys to the castle")
	page := open(t, s.localURL+"operator")
	page.fill("Operator secret", "keys to the castle")
	page.click("Log in")
	page.await(control("Log out"))
	page.expectError("WebSocket connection")
	s.Kill()
	page.awaitText("can't be reached")
	s.restart()
	page.await(`!document.querySelector("#problem").innerText && ` + control("Log out"))
}

func TestDemotedOperatorsPageIsCleared(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := serve(t, "--no-page", "--data", data)
	_, err := peer.Register(t.Context(), s.url, peer.Credentials{Name: "Boss", Password: "correct horse"})
	testenv.Check(t, err)
	start(t, hindsight(t), "users", "promote", "Boss", "--data", data).Succeed()
	owner := sit(t, signalclient.Options{Server: s.url}, "Calm Otter")
	page := open(t, s.localURL+"operator")
	page.fill("Name", "Boss")
	page.fill("Password", "correct horse")
	page.click("Log in")
	page.awaitText(owner.room)
	start(t, hindsight(t), "users", "demote", "Boss", "--data", data).Succeed()
	page.awaitText("Only operators")
	page.await(`!document.documentElement.outerHTML.includes("` + owner.room + `")`)
}
