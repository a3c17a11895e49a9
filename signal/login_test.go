package signal

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/accounts"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
)

func TestAccountLife(t *testing.T) {
	ctx := t.Context()
	s := start(t, Config{})
	laptop := s.register("Zoë")
	if !laptop.Account || laptop.Operator || laptop.Name != "Zoë" {
		t.Fatalf("registered as %+v", laptop)
	}

	phone := s.dial("")
	wantRefusal(t, refusal(phone.Login(ctx, "Zoë", "wrong horse")), refuse.ErrWrongLogin)
	phoneLogin := must(phone.Login(ctx, " ZOE\u0308 ", password))(t) // The same socket, after a refusal.
	member := phone.enter().awaitRoom(func(*proto.Room) bool { return true }).Members[0]
	if member.Name != "Zoë" || !member.Account {
		t.Errorf("the room shows %+v", member)
	}

	// Logging out revokes one token, in every tab that uses it.
	tab, other := s.dial(""), s.dial("")
	must(tab.Resume(ctx, laptop.Token))(t)
	must(other.Resume(ctx, laptop.Token))(t)
	testenv.Check(t, tab.Logout(ctx))
	wantRefusal(t, other.ending(), refuse.ErrLoggedOut)
	wantRefusal(t, refusal(s.dial("").Resume(ctx, laptop.Token)), refuse.ErrSessionEnded)
	phone.sync()

	// A new password revokes them all.
	tab = s.dial("")
	must(tab.Login(ctx, "zoë", password))(t)
	wantRefusal(t, refusal(tab.ChangePassword(ctx, "wrong horse", "battery staple")), refuse.ErrWrongLogin)
	wantCode(t, refusal(tab.ChangePassword(ctx, password, "short")), proto.BadPassword)
	renewed := must(tab.ChangePassword(ctx, password, "battery staple"))(t)
	wantRefusal(t, phone.ending(), refuse.ErrSessionEnded)
	wantRefusal(t, refusal(s.dial("").Resume(ctx, phoneLogin.Token)), refuse.ErrSessionEnded)
	wantRefusal(t, refusal(s.dial("").Login(ctx, "Zoë", password)), refuse.ErrWrongLogin)
	must(s.dial("").Resume(ctx, renewed.Token))(t)

	wantRefusal(t, tab.DeleteAccount(ctx, password), refuse.ErrWrongLogin)
	testenv.Check(t, tab.DeleteAccount(ctx, "battery staple"))
	wantRefusal(t, refusal(s.dial("").Login(ctx, "Zoë", "battery staple")), refuse.ErrWrongLogin)
	s.register("Zoë") // The name is free again, and old tokens don't open it.
	wantRefusal(t, refusal(s.dial("").Resume(ctx, renewed.Token)), refuse.ErrSessionEnded)
}

func TestHostsChangesEndTheLoginsOfConnectedPlayers(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := start(t, config)
	playing := func(name string) *player {
		p := s.dial("")
		must(p.Register(t.Context(), name, password))(t)
		return p.enter()
	}
	removed, reset, promoted, guest := playing("Removed"), playing("Reset"), playing("Promoted"), s.enter("")
	db := s.database()

	testenv.Check(t, db.SetOperator("Promoted", true))
	testenv.Check(t, db.RemoveAccount("Removed"))
	wantRefusal(t, removed.ending(), refuse.ErrLoggedOut)
	reset.sync()
	testenv.Check(t, db.SetPassword("Reset", "battery staple"))
	wantRefusal(t, reset.ending(), refuse.ErrLoggedOut)
	promoted.sync()
	guest.sync()

	wantCode(t, s.again(removed).turnedAway(), proto.StaleToken)
	anew := s.again(removed)
	anew.join.Again = false
	if m := anew.enter().awaitRoom(func(*proto.Room) bool { return true }).Members[0]; m.Account || m.Name == "Removed" {
		t.Errorf("back as a guest, the room shows %+v", m)
	}
}

func TestTokensExpire(t *testing.T) {
	s := start(t, Config{})
	token := s.register("Ann").Token
	must(s.store.Session(token, time.Now().Add(29*24*time.Hour)))(t)
	if refusal(s.store.Session(token, time.Now().Add(31*24*time.Hour))) == nil {
		t.Error("the token still works after 31 days")
	}
}

func TestAnotherAccountsPasswordConfirmsNothing(t *testing.T) {
	s := start(t, Config{})
	s.register("Mine")
	p := s.dial("")
	must(p.Resume(t.Context(), s.register("Borrowed").Token))(t)
	wantRefusal(t, refusal(p.Login(t.Context(), "Mine", password)), refuse.ErrWrongLogin)
	wantRefusal(t, refusal(p.Ask(t.Context(), proto.Request{Do: proto.Delete})), refuse.ErrUnconfirmed)
	wantRefusal(t, s.guest("").DeleteAccount(t.Context(), password), refuse.ErrNoAccount)
}

func TestNamesAreUniqueAndGuestsAreMarked(t *testing.T) {
	s := start(t, Config{})
	s.register("André")
	for _, name := range []string{"ANDRÉ", "Andre\u0301", "Ａｎｄｒé", " An\u200bdré ", "André (guest)"} {
		wantRefusal(t, refusal(s.dial("").Register(t.Context(), name, password)), refuse.ErrNameTaken)
		if guest := must(s.dial("").Guest(t.Context(), name))(t); guest.Account || !strings.HasSuffix(strings.ToLower(guest.Name), "é (guest)") {
			t.Errorf("a guest called %q became %+v", name, guest)
		}
	}
	if guest := must(s.dial("").Guest(t.Context(), "Andrea"))(t); guest.Name != "Andrea" {
		t.Errorf("became %+v", guest)
	}
}

func TestOneOfTwoRacingRegistrationsWins(t *testing.T) {
	s := start(t, Config{})
	slow := s.wire("", nil).connect()
	slow.ask(proto.Request{Do: proto.Register, Name: "ann"})
	s.register("Ann")
	key := make([]byte, 32)
	wantRefusal(t, slow.ask(proto.Request{Do: proto.Finalize, StoredKey: key, ServerKey: key}).Refusal, refuse.ErrNameTaken)
	must(s.dial("").Login(t.Context(), "Ann", password))(t)
}

func TestHostsPolicy(t *testing.T) {
	p := start(t, Config{NoGuests: true, NoRegistration: true}).dial("")
	if p.Policy() != (proto.Policy{}) {
		t.Errorf("policy = %+v", p.Policy())
	}
	wantRefusal(t, refusal(p.Guest(t.Context(), "")), refuse.ErrNoGuests)
	wantRefusal(t, refusal(p.Register(t.Context(), "Ann", password)), refuse.ErrNoRegistration)

	s := start(t, Config{CheckRegistration: func(r Registration) error {
		if r.Name != "Ann" || !r.Address.IsLoopback() {
			return errors.New("Ask at the desk.")
		}
		return nil
	}})
	wantRefusal(t, refusal(s.dial("").Register(t.Context(), "Bob", password)), refuse.Plain(proto.NotAllowed, "Ask at the desk."))
	s.register(" Ann ")
}

func TestWrongNameLooksLikeWrongPassword(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := start(t, config)
	s.register("Ann")
	// challenge returns the salt and the iterations.
	challenge := func(name string) []string {
		reply := s.wire("", nil).connect().ask(proto.Request{Do: proto.Login, SCRAM: "n,,n=" + name + ",r=nonce"})
		return strings.Split(reply.SCRAM, ",")[1:]
	}
	known, unknown := challenge("Ann"), challenge("Bob")
	if len(known[0]) != len(unknown[0]) || known[1] != unknown[1] || challenge("Cat")[0] == unknown[0] {
		t.Errorf("an account is challenged with %q, and an unknown name with %q", known, unknown)
	}
	wantRefusal(t, refusal(s.dial("").Login(t.Context(), "Bob", password)), refuse.ErrWrongLogin)

	testenv.Check(t, s.Close())
	s = start(t, config)
	if challenge("BOB")[0] != unknown[0] {
		t.Error("the salt of an unknown name changes, unlike an account's")
	}
}

func TestFailedLoginsAreThrottled(t *testing.T) {
	ctx := t.Context()
	s := start(t, Config{})
	token := s.register("Ann").Token
	s.register("Bob")
	p := s.dial("")
	for _, name := range []string{"Ann", "Nobody"} {
		for range accounts.PasswordBurst {
			wantRefusal(t, refusal(p.Login(ctx, name, "a guess")), refuse.ErrWrongLogin)
		}
		wantRefusal(t, refusal(p.Login(ctx, strings.ToUpper(name), password)), refuse.ErrGuessing)
	}
	must(s.dial("").Login(ctx, "Bob", password))(t)

	for i := range accounts.SecretBurst {
		_, _ = p.Login(ctx, fmt.Sprint("Name ", i), "a guess")
	}
	wantRefusal(t, refusal(p.Login(ctx, "Bob", password)), refuse.ErrGuessing)
	// Nobody is locked out of what needs no password.
	must(p.Resume(ctx, token))(t)
	s.enter("")
}

func TestGuessesPreparedInAdvanceAreThrottledToo(t *testing.T) {
	s := start(t, Config{})
	var waiting []*wire
	for range accounts.PasswordBurst + 1 {
		w := s.wire("", nil).connect()
		w.ask(proto.Request{Do: proto.Login, SCRAM: "n,,n=Ann,r=nonce"})
		waiting = append(waiting, w)
	}
	var last *proto.Error
	for _, w := range waiting {
		last = w.ask(proto.Request{Do: proto.Verify, SCRAM: "a guess"}).Refusal
	}
	wantRefusal(t, last, refuse.ErrGuessing)
}

func TestNeitherLogNorDatabaseHoldsASecret(t *testing.T) {
	config := Config{DataDir: t.TempDir(), Secret: "open sesame", OperatorSecret: "keys to the castle"}
	s := start(t, config)
	p := s.dial("")
	token := must(p.Register(t.Context(), "Ann", password))(t).Token
	must(p.Elevate(t.Context(), config.OperatorSecret))(t)
	p.enter()
	_, _ = s.dial("").Login(t.Context(), password, "typed in the wrong field")
	testenv.Check(t, s.Close())

	database := must(os.ReadFile(filepath.Join(config.DataDir, "hindsight.db")))(t)
	if !bytes.Contains(database, []byte("Ann")) || !strings.Contains(s.log.String(), "Ann") {
		t.Fatal("the test does not see what is written")
	}
	for _, secret := range []string{config.Secret, config.OperatorSecret, password, token, p.join.Token} {
		if bytes.Contains(database, []byte(secret)) || strings.Contains(s.log.String(), secret) {
			t.Errorf("%q was written down", secret)
		}
	}
	if strings.Contains(s.log.String(), p.code) {
		t.Error("the log has a room code")
	}
}
