package hub

import (
	"encoding/json"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// reports has members say that the first has won.
func (b *bench) reports(members ...int) {
	result := proto.Result{Match: 1}
	for _, p := range b.peers {
		result.Players = append(result.Players, proto.Standing{Member: int(p.ID), Won: p.ID == 1})
	}
	for _, n := range members {
		b.handle(0, b.peers[n], proto.Live{Result: &result})
	}
}

func TestWhoHasASayInAResult(t *testing.T) {
	sends := func(msg proto.Live) func(*bench, proto.Peer) {
		return func(b *bench, p proto.Peer) { b.handle(0, p, msg) }
	}
	leaves, dropped := sends(proto.Live{Leave: true}), sends(proto.Live{Report: &proto.Report{}})
	closes := func(b *bench, p proto.Peer) { b.Disconnect(0, p, true) }
	isCutOff := func(b *bench, p proto.Peer) { b.Disconnect(0, p, false) }
	isKicked := func(b *bench, p proto.Peer) { b.Kick(p.ID, errKicked) }
	seesAnAbort := func(b *bench, p proto.Peer) {
		b.handle(0, p, proto.Live{Report: &proto.Report{Term: &proto.Term{Stamp: proto.Stamp{Round: 2, Admin: 1}, Seats: b.peers}}})
	}
	type story []func(*bench, proto.Peer)
	for name, test := range map[string]struct {
		// last is what becomes of the last player. All others report.
		last           story
		ofTwo, ofThree bool
	}{
		"stays silent":                 {nil, false, false},
		"leaves":                       {story{leaves}, true, true},
		"closes the tab":               {story{closes}, true, true},
		"is cut off":                   {story{isCutOff}, false, true},
		"is kicked":                    {story{isKicked}, false, true},
		"is dropped, and leaves":       {story{dropped, leaves}, false, true},
		"is dropped, and closes":       {story{dropped, closes}, false, true},
		"sees an abort, and leaves":    {story{seesAnAbort, leaves}, false, false},
		"sees an abort, and is kicked": {story{seesAnAbort, isKicked}, false, false},
	} {
		for players, want := range map[int]bool{2: test.ofTwo, 3: test.ofThree} {
			b := playing(t, players)
			for _, event := range test.last {
				event(b, b.peers[players-1])
			}
			b.reports([]int{0, 1}[:players-1]...)
			if b.Expire(ResultTime); !b.decided(want) {
				t.Errorf("the last of %d %s: agreed is not %v", players, name, want)
			}
		}
	}
}

func (b *bench) decided(agreed bool) bool {
	verdicts := b.TakeVerdicts()
	return len(verdicts) == 1 && verdicts[0].Agreed == agreed
}

func TestNobodyIsBeatenInAMatchThatTheyNeverPlayed(t *testing.T) {
	b := playing(t, 1)
	b.peers = append(b.peers, b.join(joinOf(1, 1)))
	b.reports(0)
	if b.Expire(ResultTime); !b.decided(false) {
		t.Error("a bystander has lost")
	}
}

func TestOpenResultSurvivesARestart(t *testing.T) {
	b := playing(t, 2)
	b.reports(0)
	var record Record
	if data, err := json.Marshal(b.Record()); err != nil || json.Unmarshal(data, &record) != nil {
		t.Fatal(err)
	}
	b.Room = Restore(0, "code", record, b)
	b.join(joinOf(1, 1))
	if b.reports(1, 1); !b.decided(true) {
		t.Error("the first report was lost")
	}
}
