package room

import (
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Phase returns the screen that the player is on.
func (r *Room) Phase() ui.Phase { return r.screen.Phase() }

// Status returns the member's state in numbers.
func (r *Room) Status() ui.Status { return r.screen.Status() }

// View returns what the room's menus show.
func (r *Room) View() ui.View { return r.screen.View() }

// Notices returns those of the View as codes.
func (r *Room) Notices() notice.List { return r.roster.Notices }

// Match returns what the server knows the current or latest match by. It is zero before the first.
func (r *Room) Match() proto.MatchID {
	if m := r.matches.Latest(); m != nil {
		return m.ID()
	}
	return proto.MatchID{}
}

// Term returns the newest that this member knows, or nil.
func (r *Room) Term() *term.Term { return r.me.Term() }

// Seated reports whether it has a seat there.
func (r *Room) Seated() bool { return r.me.Seated() }

// Over reports whether this member's own simulation of the current match has ended.
func (r *Room) Over() bool { return r.matches.InStep() && r.matches.Latest().Ending() != 0 }

// Notify adds a sentence to the notices in the View.
func (r *Room) Notify(text string) {
	r.roster.Notices.Add(notice.Notice{Kind: notice.Text, Detail: text})
}

// Links returns the peers to hold WebRTC links to.
func (r *Room) Links() []proto.Peer { return r.roster.Links() }

// Trusted returns those who may learn this member's address.
func (r *Room) Trusted() (peers []proto.Peer) {
	for _, p := range r.roster.Others() {
		if p.IsListed() && r.roster.Self.Listed().Trusts(p.Listed()) {
			peers = append(peers, p.Peer)
		}
	}
	return peers
}

// Trace returns the latest lines of the room's log, oldest first.
func (r *Room) Trace() []string { return r.roster.Trace.Lines() }

// Replay returns a replay of the current match, or else of the latest outcome's, or nil.
func (r *Room) Replay() []byte {
	if !r.screen.HasReplay() {
		return nil
	}
	return r.matches.Latest().Replay(r.witness.Last())
}

// Save returns the match as a file that another room can continue.
func (r *Room) Save() ([]byte, error) { return r.matches.Save() }

// DesyncReport returns, as JSON, what is known of that match's desyncs, or nil.
func (r *Room) DesyncReport() []byte {
	if m := r.matches.Latest(); m != nil {
		return m.DesyncReport()
	}
	return nil
}

// Stats returns the counters of that match.
func (r *Room) Stats() rollback.Stats {
	if m := r.matches.Latest(); m != nil {
		return m.Stats()
	}
	return rollback.Stats{}
}
