package signal

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/results"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// say files a statement about a duel of members 1 and 2, and returns the receipt. winner is a seat, or -1.
func (p *player) say(stand proto.Stand, winner int) *proto.Receipt {
	p.t.Helper()
	result := proto.Result{Frames: 600, Checksum: "c0ffee", Abandoned: winner < 0, Players: []proto.Standing{{Member: 1, Name: "Not Ann", Score: 3}, {Member: 2}}}
	if winner >= 0 {
		result.Players[winner].Won = true
	}
	both := []proto.ID{1, 2}
	s := proto.Statement{Starters: both, With: both, Number: winner + 1, Stand: stand, Sum: proto.ResultSum(must(json.Marshal(result))(p.t))}
	p.Send(proto.Live{Filing: &proto.Filing{Own: s.Sign(proto.KeyOf(p.join.Token), p.ticket), Result: must(json.Marshal(result))(p.t), Attends: true}})
	return p.await(func(m proto.Live) bool { return m.Receipt != nil }).Receipt
}

// duel has Ann, who has an account, play a guest. They then report the winners, by seat.
func (s *site) duel(winners ...int) (ann, bob *player) {
	s.t.Helper()
	ann = s.dial("")
	must(ann.Register(s.t.Context(), "Ann", password))(s.t)
	bob = s.guest(ann.enter().code).enter()
	ann.say(proto.Playing, -1)
	bob.say(proto.Playing, -1)
	for i, winner := range winners {
		[]*player{ann, bob}[i].say(proto.Finished, winner)
	}
	return ann, bob
}

func TestLateReportMakesNoSecondResult(t *testing.T) {
	results := make(chan Result, 16)
	s := start(t, Config{OnResult: listener(results, nil)})
	ann, bob := s.duel(0)
	bob.Close()
	if r := next(t, results); !r.Agreed || r.Members[0].Fate != "won" || r.Members[1].Fate != "lost" {
		t.Fatalf("got %+v", r)
	}
	later := s.guest("") // It is in no room.
	later.join, later.ticket = bob.join, bob.ticket
	if receipt := later.say(proto.Finished, 1); !receipt.Closed || !receipt.Result.Players[0].Won {
		t.Errorf("the receipt is %+v", receipt)
	}
	if history := must(ann.History(t.Context(), "test/1"))(t); len(history.Matches) != 1 {
		t.Errorf("Ann sees %+v", history)
	}
}

func listener(results chan<- Result, answer error) func(context.Context, Result) error {
	return func(_ context.Context, r Result) error {
		results <- r
		return answer
	}
}

func next[T any](t *testing.T, c <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-c:
	case <-time.After(testenv.Patience):
		t.Fatal("it never came")
	}
	return v
}

func TestHostGetsEachResultUntilItTakesIt(t *testing.T) {
	results := make(chan Result, 16)
	config := Config{DataDir: t.TempDir(), OnResult: listener(results, errors.New("not now"))}
	s := start(t, config)
	ann, _ := s.duel(0, 0)
	first := next(t, results)
	want := Standing{Member: 1, Name: "Ann", Account: must(s.database().Accounts())(t)[0].ID, Won: true, Score: 3}
	if o := first.Outcome; !first.Agreed || first.Game != "test/1" || first.Room != ann.code || o.Checksum != "c0ffee" || o.Players[0] != want || o.Players[1].Account != 0 {
		t.Fatalf("got %+v: %+v", first, o)
	}
	if history := must(ann.History(t.Context(), "test/2"))(t); history.Wins != 1 || history.Matches[0].Fate != proto.Won {
		t.Errorf("Ann sees %+v", history)
	}
	wantRefusal(t, refusal(s.guest("").History(t.Context(), "test/1")), refuse.ErrNoAccount)

	testenv.Check(t, s.Close())
	results = make(chan Result, 16)
	config.OnResult = listener(results, nil)
	start(t, config)
	if again := next(t, results); !reflect.DeepEqual(again, first) {
		t.Errorf("after a restart: %+v", again)
	}
}

func TestDisputedResultHasEachVersion(t *testing.T) {
	results := make(chan Result, 16)
	ann, _ := start(t, Config{OnResult: listener(results, nil)}).duel(0, 1)
	if r := next(t, results); r.Agreed || r.Outcome != nil || len(r.Versions) != 2 || r.Versions[1].ReportedBy[0] != 2 || !r.Versions[1].Players[1].Won {
		t.Errorf("got %+v", r)
	}
	if history := must(ann.History(t.Context(), "test/1"))(t); history.Wins != 0 || history.Matches[0].Fate != proto.Disputed {
		t.Errorf("Ann sees %+v", history)
	}
}

var (
	webhookKey    = []byte("twenty-four bytes of key")
	webhookSecret = "whsec_" + base64.StdEncoding.EncodeToString(webhookKey)
)

// The signature is checked from the specification, and not with the library that makes it.
func TestWebhookIsSigned(t *testing.T) {
	sent, calls := Result{ID: "res_1", Game: "test/1", Ended: time.Unix(9, 0).UTC()}, 0
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mac := hmac.New(sha256.New, webhookKey)
		fmt.Fprintf(mac, "%s.%s.%s", sent.ID, r.Header.Get("Webhook-Timestamp"), body)
		var event struct {
			Type string
			Data Result
		}
		if r.Header.Get("Webhook-Id") != sent.ID || r.Header.Get("Webhook-Signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) ||
			json.Unmarshal(body, &event) != nil || event.Type != "match.ended" || !reflect.DeepEqual(event.Data, sent) {
			t.Errorf("got %v\n%s", r.Header, body)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader([]int{http.StatusNoContent, http.StatusTemporaryRedirect, http.StatusInternalServerError}[calls])
		calls++
	}))
	post := must(Webhook(" "+strings.ToUpper(host.URL)+"/?key=hunter2\r\n", webhookSecret+"\r\n"))(t)
	for i, taken := range []bool{true, false, false, false} {
		if i == 3 {
			host.Close()
		}
		if err := post(t.Context(), sent); (err == nil) != taken || strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("post %d: %v", i, err)
		}
	}
}

func TestWebhookRefusesBadSettings(t *testing.T) {
	for _, c := range [][3]string{{"example.com/results", webhookSecret, "URL"}, {"https://example.com", "hunter2", "base64"}, {"https://example.com", "whsec_c2hvcnQ=", "24"}} {
		if _, err := Webhook(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c, err)
		}
	}
}

func TestWebhookSignsWithBothKeysAndSaysHowLongToWait(t *testing.T) {
	var status int
	var retryAfter, signature string
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		signature = r.Header.Get("Webhook-Signature")
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}))
	defer host.Close()
	post := must(Webhook(host.URL, webhookSecret+" whsec_"+strings.Repeat("abcd", 8)))(t)
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	for _, row := range []struct {
		status     int
		retryAfter string
		wait       time.Duration
	}{{429, "60", time.Minute}, {503, inAnHour, time.Hour}, {502, "soon", time.Second}, {410, "", time.Hour}, {500, "", 0}} {
		status, retryAfter = row.status, row.retryAfter
		var wait time.Duration
		if busy, ok := errors.AsType[*results.BusyError](post(t.Context(), Result{ID: "res_1"})); ok {
			wait = busy.Wait
		}
		if wait > row.wait || wait < row.wait*9/10 || strings.Count(signature, "v1,") != 2 {
			t.Errorf("%+v: it waits %v, and has signed %q", row, wait, signature)
		}
	}
}

// finishDuel has two guests agree on a result, and returns their room.
func (s *site) finishDuel() string {
	ann := s.enter("")
	bob := s.enter(ann.code)
	ann.say(proto.Finished, 0)
	bob.say(proto.Finished, 0)
	return ann.code
}

func TestResultWaitsForNoOther(t *testing.T) {
	calls := make(chan string, 2)
	s := start(t, Config{OnResult: func(ctx context.Context, r Result) error {
		calls <- r.Room
		<-ctx.Done()
		return ctx.Err()
	}})
	hung := s.finishDuel()
	<-calls
	if next := s.finishDuel(); <-calls != next || strings.Contains(s.log.String(), "did not take") {
		t.Errorf("the result of %s has waited for that of %s", next, hung)
	}
}

func TestBusyHostIsLeftAlone(t *testing.T) {
	var calls atomic.Int32
	s := start(t, Config{tuning: tuning{heartbeat: time.Second}, OnResult: func(context.Context, Result) error {
		calls.Add(1)
		return &results.BusyError{Wait: time.Hour, Err: errors.New("later")}
	}})
	s.finishDuel()
	testenv.Eventually(t, "the first to be refused", func() bool { return strings.Contains(s.log.String(), "did not take") })
	s.finishDuel()
	var unclaimed []store.Result
	testenv.Eventually(t, "the second to be left in the database", func() bool {
		unclaimed = must(s.store.ClaimResults(9, time.Hour))(t)
		return len(unclaimed) > 0
	})
	if len(unclaimed) != 1 || calls.Load() != 1 {
		t.Errorf("%d calls were made, and %d results are due", calls.Load(), len(unclaimed))
	}
}
