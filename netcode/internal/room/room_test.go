package room

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func FuzzMessage(f *testing.F) {
	const described = `{"round":1,"number":9,"admin":1,"seats":[{"id":1,"life":1},{"id":2,"life":2},{"id":3,"life":3}],"mode":1,` +
		`"match":{"seed":5,"data":["[1,2,3]","0","[]","0","[[0]]","[[0]]","[[0]]"]}}`
	for k := range message.Kinds {
		for _, body := range []string{described, `{"people":[{"choices":"[[1]]"},{"local":2,"name":"Bo","choices":"[[0]]"}]}`, `{"term":` + described + `}`, `{"kind":"ready","frame":10,"from":1,"to":255,"lines":[{}]}`, "10"} {
			f.Add(byte(k), body, []byte{0, 0}, k%2 == 0, k%3 == 0)
		}
	}
	f.Fuzz(func(t *testing.T, k byte, body string, blob []byte, inMatch, fromAdmin bool) {
		p, from := newParlour(t, map[bool]ui.Phase{false: ui.Lobby, true: ui.Playing}[inMatch]), 2
		if fromAdmin {
			from = 0
		}
		p.forge(from, slices.Concat(term.AppendStamp([]byte{k}, p.members[from].me.Term().Stamp), wire.AppendBlob(nil, []byte(body)), blob))
		p.link(from, 1).Datagram(blob)
		p.members[1].FromServer(p.now, proto.Live{Snapshot: &proto.Snapshot{Data: blob}})
		p.run(200 * time.Millisecond)
		for _, m := range p.members {
			if status, view := m.Status(), m.View(); status.Phase != view.Phase {
				t.Errorf("the status says %s, and the view %s", status.Phase, view.Phase)
			}
			m.Replay()
		}
	})
}

func FuzzSnapshot(f *testing.F) {
	p := newParlour(f, ui.Playing)
	p.run(time.Second)
	seed, first := p.snapshot(0)
	f.Add(seed)
	p.run(time.Second)
	rows, noTerm, noSum := p.members[0].matches.Log().RowsFrom(first.Frame), []byte{0}, make([]byte, 8)
	f.Add(slices.Concat(seed, noTerm, wire.AppendBlob(nil, rows), noSum))
	keeper := p.members[2].matches
	f.Fuzz(func(t *testing.T, data []byte) {
		snap, err := keeper.ParseSnapshot(data)
		if err != nil {
			return
		}
		before := keeper.Latest()
		err = keeper.Restore(snap)
		if after := keeper.Latest(); (err == nil) != (after != before) || err == nil && after.Confirmed() < snap.Frame {
			t.Errorf("restoring frame %d gave %v and the match %+v", snap.Frame, err, after)
		}
	})
}

func FuzzLobbyCopy(f *testing.F) {
	p := newParlour(f, ui.Lobby)
	admin := p.members[0]
	f.Add(message.JSON(map[string]any{"term": admin.me.Term(), "lobby": admin.lobby.Copy(), "chat": []proto.ChatLine{{Text: "hello"}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		p := newParlour(t, ui.Lobby)
		if saved := p.members[0].backup.Parse(data); saved != nil && saved.Load() && saved.Term.InMatch() {
			t.Error("a match was taken for a lobby")
		}
		p.members[2].Leave(p.now) // The next lobby goes on from what was loaded.
		p.run(time.Second)
		p.members[0].View()
	})
}

// Without the server there are no snapshots to upload, which do allocate.
func TestSteadyPlayDoesNotAllocate(t *testing.T) {
	p := newParlour(t, ui.Playing)
	for _, m := range p.members {
		m.ServerLost(p.now)
		for _, other := range m.roster.Others() {
			m.SetRoute(other.Peer, ui.Direct)
		}
	}
	p.run(10 * time.Second)
	before := p.members[0].Status().Confirmed
	allocations := testing.AllocsPerRun(20, func() { p.run(time.Second) })
	if frames := p.members[0].Status().Confirmed - before; allocations > 0 || frames < 1200 {
		t.Errorf("%v allocations a second, in %d frames", allocations, frames)
	}
}

// On a fast network the ballot that drops it ends before its beacon says that it has gone,
// so the admin tells it of the new term as if it were a player who is behind.
func TestPlayerWhoStartsOverGetsItsSeatBack(t *testing.T) {
	for _, phase := range []ui.Phase{ui.Lobby, ui.Playing} {
		p := newParlour(t, phase)
		p.members[2].members.StartOver()
		p.run(4 * time.Second)
		if s := p.members[2].Status(); s.Phase != phase || s.Seat != 2 {
			t.Errorf("it is in phase %s with seat %d, want %s", s.Phase, s.Seat, phase)
		}
	}
}

// A member that starts over with its admin may miss a line on the way. If it took the
// next one before the log came, it would take the missing line for one that it has had.
func TestChatWaitsForTheLogAfterAGap(t *testing.T) {
	p := newParlour(t, ui.Lobby)
	admin, member := p.members[0].roster.Self, p.members[2]
	lines := []proto.ChatLine{{Author: admin.Peer, Number: 1, Text: "one"}, {Author: admin.Peer, Number: 2, Text: "two"}}

	member.members.Greet(member.me.Admin())
	p.hand(2, message.Chat, message.ChatBody{News: true, Lines: lines[1:]}, nil)
	p.hand(2, message.Chat, message.ChatBody{Log: true, Lines: lines}, nil)
	if chat := member.View().Chat; len(chat) != 2 || chat[0].Text != "one" || chat[1].Text != "two" {
		t.Errorf("the member has %+v", chat)
	}
}

func TestReadThatPanicsPressesNothing(t *testing.T) {
	if got := readSafely(func(s *[]int, _, _ int) int { return 1 + (*s)[0] }, new([]int), 0, 0); got != 0 {
		t.Errorf("got %d", got)
	}
}
