package hub

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// reports has members say that the first has won.
func (b *bench) reports(members ...int) {
	result := proto.Result{MatchID: proto.MatchID{Match: 1}}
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

func TestGuestsDoNotHelpAnAdminToOutnumber(t *testing.T) {
	b := playing(t, 2)
	b.peers = append(b.peers, b.join(joinOf(2, 1)))
	b.handle(0, b.peers[2], proto.Live{Report: &proto.Report{Term: &proto.Term{Stamp: proto.Stamp{Round: 1, Admin: 1}, Seats: b.peers, Playing: true}}})
	b.Kick(2, errKicked)
	b.reports(0, 2)
	if b.Expire(ResultTime); !b.decided(false) {
		t.Error("the one who was kicked has lost")
	}
}

func TestBriefHangUpIsNotQuitting(t *testing.T) {
	b := playing(t, 2)
	b.reports(0)
	b.Disconnect(ResultTime-time.Second, b.peers[1], true)
	if b.Expire(ResultTime); !b.decided(false) {
		t.Error("a reload has cost the match")
	}
}

func TestMadeUpMatchesEraseNoResult(t *testing.T) {
	b := playing(t, 2)
	rogue := b.join(joinOf(2, 1))
	plays := func(p proto.Peer, round uint32, seats ...proto.Peer) {
		b.handle(0, p, proto.Live{Report: &proto.Report{Term: &proto.Term{Stamp: proto.Stamp{Round: round, Admin: p.ID}, Seats: seats, Playing: true}}})
	}
	for round := range uint32(100) {
		plays(rogue, round+2, rogue)
	}
	if b.reports(0, 1); !b.decided(true) || len(b.Record().Tallies) > maxTallies+1 {
		t.Errorf("the result is lost among %d tallies", len(b.Record().Tallies))
	}

	next := &proto.Result{MatchID: proto.MatchID{Match: 3}, Players: []proto.Standing{{Member: int(rogue.ID)}}}
	plays(rogue, 3, rogue)
	b.handle(0, rogue, proto.Live{Result: next})
	b.TakeVerdicts()
	plays(b.peers[0], 3, b.peers[0])
	b.handle(0, b.peers[0], proto.Live{Result: &proto.Result{MatchID: proto.MatchID{Match: 3}, Players: []proto.Standing{{Member: 1}}}})
	if !b.decided(true) {
		t.Error("a match was decided before it was played")
	}
}

func TestEachSideOfASplitLobbyHasItsOwnResult(t *testing.T) {
	b := playing(t, 2)
	for i, p := range b.peers {
		term := proto.Term{Stamp: proto.Stamp{Round: 3, Admin: p.ID}, Seats: []proto.Peer{p}, Playing: true}
		b.handle(0, p, proto.Live{Report: &proto.Report{Term: &term, Seed: uint32(i)}})
	}
	for i, p := range b.peers {
		b.handle(0, p, proto.Live{Result: &proto.Result{MatchID: proto.MatchID{Match: 3, Seed: uint32(i)}, Players: []proto.Standing{{Member: int(p.ID)}}}})
		if !b.decided(true) {
			t.Errorf("side %d has no agreed result", i)
		}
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
