package docket

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// What players say, and when, is tested through the room in netcode/netsim.

var (
	notary = NewNotary([]byte("secret"))
	start  = time.Unix(1e9, 0)
)

func token(id proto.ID) string { return fmt.Sprint("token ", id) }

// says returns a filing about a duel, in which the second player wins if it ends.
func says(id proto.ID, number int, stand proto.Stand) *proto.Filing {
	result, _ := json.Marshal(proto.Result{Abandoned: stand == proto.Playing, Players: []proto.Standing{{Member: 1}, {Member: 2, Won: stand != proto.Playing}}})
	both := []proto.ID{1, 2}
	s := proto.Statement{Starters: both, With: both, Number: number, Stand: stand, Sum: proto.ResultSum(result)}
	ticket := notary.Issue(start, "ACFH-JKMQ-RTWX", Entrant{ID: id, Name: fmt.Sprint(id)}, proto.Join{Token: token(id), Key: proto.PublicKeyOf(token(id))})
	return &proto.Filing{Own: s.Sign(proto.KeyOf(token(id)), ticket), Result: result, Attends: true}
}

func TestOrderAndRepeatsChangeNoVerdict(t *testing.T) {
	var all []*proto.Filing
	for number, stand := range []proto.Stand{proto.Playing, proto.Over, proto.Finished} {
		all = append(all, says(1, number, stand), says(2, number, stand))
	}
	decide := func(filings []*proto.Filing) *Verdict {
		r := new(Record)
		for _, f := range filings {
			r.File(start, notary.Open(start, f, ""), Socket{})
			if v, _ := r.Decide(Circumstances{Now: start}); v != nil {
				return v
			}
			stored, _ := json.Marshal(r)
			r = new(Record)
			_ = json.Unmarshal(stored, r)
		}
		return nil
	}
	want := decide(all)
	if !want.Agreed || want.FateOfEntrant(want.Entrants[1]) != proto.Won {
		t.Fatalf("got %+v", want)
	}
	rapid.Check(t, func(t *rapid.T) {
		if got := decide(rapid.Permutation(append(all[:6:6], all...)).Draw(t, "order")); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestOnlySoundFilingsAreOpened(t *testing.T) {
	if f := notary.Open(start, says(1, 0, proto.Playing), token(1)); f == nil || !f.Attends {
		t.Fatalf("got %+v", f)
	}
	if notary.Open(start, says(1, 0, proto.Playing), token(2)).Attends {
		t.Error("a courier's socket counts as the player's")
	}
	if notary.Open(start.Add(TicketLife), says(1, 0, proto.Playing), "") != nil || NewNotary(nil).Open(start, says(1, 0, proto.Playing), "") != nil {
		t.Error("a ticket is taken too late, or by another server")
	}
	for name, change := range map[string]func(*proto.Filing){
		"another's ticket": func(f *proto.Filing) { f.Own.Ticket = says(2, 0, proto.Playing).Own.Ticket },
		"another body":     func(f *proto.Filing) { f.Own.Body = says(1, 1, proto.Playing).Own.Body },
		"another result":   func(f *proto.Filing) { f.Result = says(1, 0, proto.Over).Result },
		"too many others":  func(f *proto.Filing) { f.Others = make([]proto.Signed, proto.MaxOthers+1) },
	} {
		f := says(1, 0, proto.Playing)
		if change(f); notary.Open(start, f, "") != nil {
			t.Errorf("one with %s is opened", name)
		}
	}
}

// The first player signs whatever the fuzzer says, while the second is in the match.
func FuzzStatement(f *testing.F) {
	seed := says(1, 0, proto.Finished)
	f.Add(seed.Own.Body, seed.Result)
	f.Add([]byte(`{"starters":[1,2],"with":[1],"stand":"quit","term":{"number":9}}`), []byte(`{"forfeit":true,"players":[{"member":1,"won":true},{"member":2}]}`))
	f.Fuzz(func(t *testing.T, body, result []byte) {
		var s proto.Statement
		if json.Unmarshal(body, &s) != nil {
			return
		}
		s.Sum = proto.ResultSum(result)
		honest := notary.Open(start, says(2, 0, proto.Playing), token(2))
		rogue := notary.Open(start, &proto.Filing{Own: s.Sign(proto.KeyOf(token(1)), seed.Own.Ticket), Result: result}, "")
		if rogue == nil || rogue.ID != honest.ID {
			return
		}
		r := new(Record)
		r.File(start, honest, Socket{"server", 1})
		r.File(start, rogue, Socket{})
		for _, now := range []time.Time{start, start.Add(VisitTime)} {
			if v, _ := r.Decide(Circumstances{Now: now, Runs: func(string) bool { return true }}); v != nil && v.Agreed {
				t.Errorf("one player's word has decided the match: %+v", v)
			}
		}
	})
}
