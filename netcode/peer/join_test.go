//go:build !js

package peer

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/signal"
)

func TestRefusalsAreProblems(t *testing.T) {
	s := serve(t, signal.Config{Secret: "open sesame"})
	known := Options{Secret: "open sesame"}
	invite := join(t, s.url, known).Link()
	faster := game
	faster.TickRate = 120

	for _, c := range []struct {
		link string
		opts Options
		want proto.Code
	}{
		{invite, Options{}, proto.SecretNeeded},
		{invite, Options{Secret: "guess"}, proto.WrongSecret},
		{invite, Options{Secret: known.Secret, AccountToken: "expired"}, proto.SessionEnded},
		{s.url + "/#" + proto.NewCode(), known, proto.NoRoom},
		{s.url + "/#oops", known, proto.NoRoom},
		{proto.NewCode(), known, proto.Unreachable},
		{"http://127.0.0.1:1", known, proto.Unreachable},
	} {
		if _, err := Join(t.Context(), game, c.link, nil, c.opts); codeOf(err) != string(c.want) {
			t.Errorf("%+v gave %s: %v", c, codeOf(err), err)
		}
	}
	if _, err := Join(t.Context(), faster, invite, nil, known); codeOf(err) != string(proto.OtherGame) {
		t.Errorf("another tick rate gave %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Join(ended, game, invite, nil, known); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gave %v", err)
	}
}

func TestSloppyLinkAndChosenName(t *testing.T) {
	s := serve(t, signal.Config{})
	admin := join(t, s.url, Options{})
	join(t, " "+strings.ToLower(admin.Link())+"\r\n", Options{Name: "Ada"})
	await(t, admin, "Ada", func(ui.Status) bool {
		return slices.ContainsFunc(admin.View().Members, func(m ui.Member) bool { return m.Name == "Ada" && !m.Account })
	})
}

func TestAccountTokenJoinsAsTheAccount(t *testing.T) {
	s := serve(t, signal.Config{NoGuests: true})
	if _, err := Register(t.Context(), s.url, Credentials{Name: "Grace", Password: "correct horse"}); err != nil {
		t.Fatal(err)
	}
	if _, err := Login(t.Context(), s.url, Credentials{Name: "Grace", Password: "wrong horse"}); codeOf(err) != string(proto.WrongLogin) {
		t.Errorf("a wrong password gave %v", err)
	}
	token, err := Login(t.Context(), s.url, Credentials{Name: "Grace", Password: "correct horse"})
	if err != nil {
		t.Fatal(err)
	}
	p := join(t, s.url, Options{AccountToken: token})
	await(t, p, "the account's name", func(ui.Status) bool {
		return slices.ContainsFunc(p.View().Members, func(m ui.Member) bool { return m.Name == "Grace" && m.Account })
	})
}

func TestQuickMatchPairsStrangers(t *testing.T) {
	s := serve(t, signal.Config{})
	private := join(t, s.url, Options{})
	a, b := join(t, s.url, Options{Quick: true}), join(t, s.url, Options{Quick: true})
	if a.Link() != b.Link() || a.Link() == private.Link() {
		t.Errorf("the rooms are %s and %s, beside the private %s", a.Link(), b.Link(), private.Link())
	}
}

// TestMain checks that no goroutine is left.
func TestTwentyJoinsAndLeaves(t *testing.T) {
	s := serve(t, signal.Config{})
	admin := join(t, s.url, Options{})
	for range 20 {
		guest := join(t, admin.Link(), Options{})
		await(t, admin, "the guest", func(s ui.Status) bool { return s.Players == 2 })
		guest.Leave()
		guest.Leave()
		if phase := guest.View().Phase; phase != ui.Home || guest.Do(ui.Command{Do: ui.Ready}) == nil {
			t.Fatalf("after leaving the phase is %s, or a command was taken", phase)
		}
		await(t, admin, "the guest to go", func(ui.Status) bool { return len(admin.View().Members) == 1 })
	}
}
