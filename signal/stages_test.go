package signal

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/accounts"
	"github.com/hindsight-netplay/hindsight/signal/internal/gateway"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
)

func TestSecret(t *testing.T) {
	s := start(t, Config{Secret: "open sesame\r\n"})
	dial := func(secret string) error {
		c, err := signalclient.Dial(t.Context(), signalclient.Options{Server: s.url, Secret: secret})
		if err == nil {
			c.Close()
		}
		return err
	}
	testenv.Check(t, dial(" open sesame"))
	wantCode(t, dial(""), proto.SecretNeeded)
	wantRefusal(t, dial("Open Sesame"), refuse.ErrWrongSecret)

	t.Run("an answer serves once", func(t *testing.T) {
		first, second := s.wire("", nil), s.wire("", nil)
		answer := proto.Prove(proto.ToConnect, "open sesame", first.hello().Salt, clientSalt)
		second.hello()
		second.send(proto.Message{Answer: answer})
		wantRefusal(t, second.refusal(), refuse.ErrWrongSecret)
	})
	t.Run("guessing is throttled", func(t *testing.T) {
		for range accounts.SecretBurst + 10 {
			_ = dial("guess")
		}
		wantCode(t, dial("open sesame"), proto.Limited)
	})
}

func TestServerWithoutASecretIgnoresOne(t *testing.T) {
	s := start(t, Config{})
	c := must(signalclient.Dial(t.Context(), signalclient.Options{Server: s.url, Secret: "left over"}))(t)
	defer c.Close()
	if want := (proto.Policy{Guests: true, Registration: true}); c.Policy() != want {
		t.Errorf("policy = %+v", c.Policy())
	}
}

func TestEachStageTakesOnlyItsOwnMessages(t *testing.T) {
	const (
		hello = `{"hello":{"app":1212763716,"version":2}}`
		join  = `{"join":{"game":"g","token":"0123456789abcdef","life":1}}`
		guest = `{"request":{"do":"guest"}}`
	)
	var (
		opened     = func(*wire) {}
		challenged = func(w *wire) { w.hello() }
		connected  = func(w *wire) { w.connect() }
		loggedIn   = func(w *wire) { w.guest() }
		joined     = func(w *wire) { w.enter() }
	)
	s := start(t, Config{})
	for _, tc := range []struct {
		name    string
		before  func(*wire)
		message string
		want    *proto.Error
	}{
		{"another application", opened, `{"hello":{"app":1,"version":1}}`, refuse.ErrOtherApp},
		{"an older version", opened, `{"hello":{"app":1212763716,"version":1}}`, refuse.ErrOldClient},
		{"a newer version", opened, `{"hello":{"app":1212763716,"version":3}}`, refuse.ErrOldServer},
		{"not JSON", opened, `GET / HTTP/1.1`, refuse.ErrOtherApp},
		{"login before hello", opened, guest, refuse.ErrOtherApp},
		{"large before login", opened, strings.Repeat(" ", gateway.MaxEarlyMessageBytes) + hello, refuse.ErrTooLarge},
		{"hello twice", challenged, hello, refuse.ErrMalformed},
		{"login before the answer", challenged, guest, refuse.ErrMalformed},
		{"empty answer", challenged, `{"answer":{}}`, refuse.ErrWrongSecret},
		{"join before login", connected, join, refuse.ErrMalformed},
		{"operating before login", connected, `{"request":{"do":"inspect"}}`, refuse.ErrMalformed},
		{"second identity", loggedIn, guest, refuse.ErrMalformed},
		{"signal before join", loggedIn, `{"signal":{"peer":{"id":1,"life":1}}}`, refuse.ErrMalformed},
		{"relay before join", loggedIn, "\x02\x00\x00\x00\x01data", refuse.ErrMalformed},
		{"join without a game", loggedIn, `{"join":{"token":"0123456789abcdef","life":1}}`, refuse.ErrMalformed},
		{"join twice", joined, join, refuse.ErrMalformed},
		{"posing as the server", joined, `{"grant":{"round":9}}`, refuse.ErrMalformed},
		{"truncated JSON", joined, `{"signal":{"pe`, refuse.ErrMalformed},
		{"truncated relay", joined, "\x02\x00", refuse.ErrMalformed},
		{"oversized relay", joined, "\x02\x00\x00\x00\x01" + strings.Repeat("x", proto.MaxRelayBytes+1), refuse.ErrMalformed},
		{"oversized signal", joined, `{"signal":{"data":"` + strings.Repeat("x", rooms.MaxSignalBytes+1) + `"}}`, refuse.ErrTooLarge},
		{"oversized message", joined, strings.Repeat(" ", proto.MaxMessageBytes+1), refuse.ErrTooLarge},
		{"oversized snapshot", joined, "\x03\x00\x7f\x00\x00\x00\x00\x00\x00\x00data", refuse.ErrTooLarge},
		{"stray chunk", joined, "\x03\x00\x00\x00\x00\x08\x00\x00\x00\x04data", refuse.ErrMalformed},
	} {
		t.Run(tc.name, func(t *testing.T) {
			w := s.wire("", nil)
			w.t = t
			tc.before(w)
			w.sendRaw([]byte(tc.message), tc.message[0] < ' ')
			wantRefusal(t, w.refusal(), tc.want)
		})
	}
}

func TestSecondHalvesNeedTheirFirst(t *testing.T) {
	s := start(t, Config{OperatorSecret: "castle"})
	key := bytes.Repeat([]byte{1}, 32)
	w := s.wire("", nil).connect()
	wantRefusal(t, w.ask(proto.Request{Do: proto.Finalize, StoredKey: key, ServerKey: key}).Refusal, refuse.ErrMalformed)
	wantRefusal(t, w.ask(proto.Request{Do: proto.Verify}).Refusal, refuse.ErrMalformed)
	w.ask(proto.Request{Do: proto.Register, Name: "Ann"})
	wantRefusal(t, w.ask(proto.Request{Do: proto.Finalize, StoredKey: key[1:], ServerKey: key}).Refusal, refuse.ErrMalformed)

	w.ask(proto.Request{Do: proto.Resume, Token: s.register("Bob").Token})
	wantRefusal(t, w.ask(proto.Request{Do: proto.Password}).Refusal, refuse.ErrUnconfirmed)
	wantRefusal(t, w.ask(proto.Request{Do: proto.Delete}).Refusal, refuse.ErrUnconfirmed)
	wantRefusal(t, w.ask(proto.Request{Do: proto.Attest, Answer: proto.Prove(proto.ToOperate, "castle", nil, clientSalt)}).Refusal, refuse.ErrMalformed)
}

func TestTimeouts(t *testing.T) {
	s := start(t, Config{tuning: tuning{loginTimeout: 20 * time.Second}})
	later := func(d time.Duration) { s.gateway.Sweep(time.Now().Add(d)) }
	mute, typing, idle := s.wire("", nil), s.wire("", nil).connect(), s.wire("", nil).guest()
	mute.hello()

	later(11 * time.Second)
	wantRefusal(t, mute.refusal(), refuse.ErrNoAnswer)
	if !typing.receive().Ping || !idle.receive().Ping {
		t.Fatal("no heartbeat")
	}
	later(21 * time.Second)
	wantRefusal(t, typing.refusal(), refuse.ErrNoLogin)
	if !idle.receive().Ping {
		t.Fatal("a client that is logged in may idle")
	}
	later(36 * time.Second)
	wantRefusal(t, idle.refusal(), refuse.ErrSilent)
}

func TestHeartbeatsKeepAnIdleClientAndDropADeafOne(t *testing.T) {
	t.Parallel()
	s := start(t, Config{tuning: tuning{heartbeat: time.Second}})
	idle := s.enter("")
	wantRefusal(t, s.wire("", nil).guest().refusal(), refuse.ErrSilent)
	idle.sync() // It has been idle for longer.
}

func TestPanicCostsOneConnection(t *testing.T) {
	s := start(t, Config{CheckRegistration: func(Registration) error { panic("a bug") }})
	bystander := s.enter("")
	wantRefusal(t, refusal(s.dial("").Register(t.Context(), "Ann", password)), refuse.ErrBug)
	bystander.sync()
	if !strings.Contains(s.log.String(), "msg=panic") {
		t.Error("it was not logged")
	}
}

func TestOrigins(t *testing.T) {
	from := func(origin string) http.Header { return http.Header{"Origin": {origin}} }
	start(t, Config{}).wire("", from("https://anywhere.example")).hello()

	s := start(t, Config{AllowedOrigins: []string{" HTTPS://Games.example:443/play/ ", "https://*.zone.example"}})
	for _, origin := range []string{"https://games.example", "https://a.b.zone.example", strings.TrimSuffix(s.url, "/"), ""} {
		s.wire("", from(origin)).hello()
	}
	for _, origin := range []string{"http://games.example", "https://games.example:8443", "https://ozone.example", "null"} {
		wantRefusal(t, s.wire("", from(origin)).refusal(), refuse.ErrOrigin)
	}
	if log := s.log.String(); !strings.Contains(log, "--allow-origin") || !strings.Contains(log, "https://ozone.example") {
		t.Errorf("the log does not name the origin and the flag:\n%s", log)
	}
}

// FuzzSession sends a room's admin's side of a conversation, one message a line.
// Whatever it says, the server must not panic, and other rooms must go on.
func FuzzSession(f *testing.F) {
	f.Add(`{"report":{"term":{"round":1,"number":1,"admin":1,"seats":[{"id":1,"life":1}],"playing":true}}}` +
		"\n\x03\x01\x00\x00\x00\x04\x00\x00\x00\x00data\n\x04\n" + `{"fetch":true}`)
	f.Add(`{"claim":{"term":{"number":2,"admin":1,"seats":[{"id":1,"life":1}]},"electorates":[null,[]]}}` + "\n" + `{"leave":true}`)
	f.Add(`{"request":{"do":"login","scram":"n,,n=a,r=b"}}` + "\n" + `{"request":{"do":"verify"}}` + "\n" + `{"request":{"do":"delete"}}`)
	f.Add(`{"request":{"do":"elevate"}}` + "\n" + `{"request":{"do":"attest"}}` + "\n" + `{"request":{"do":"ban","member":2}}`)
	f.Add("\x02\x00\x00\x00\x02data\n\x00\n" + `{"signal":{"peer":{"id":2,"life":1},"data":" raddr 1 rport 2"}}` + "\n" + `{"lock":true}`)
	f.Fuzz(func(t *testing.T, script string) {
		s := start(t, Config{OperatorSecret: "castle", RelayOnly: true})
		w := s.wire("", nil)
		w.enter()
		other := s.enter("")
		for line := range strings.SplitSeq(script, "\n") {
			w.sendRaw([]byte(line), line != "" && line[0] < ' ')
		}
		_ = w.Close(1000, "") // It returns once the server has read the script, or given up on it.
		other.sync()
		if log := s.log.String(); strings.Contains(log, "msg=panic") {
			t.Error(log)
		}
	})
}
