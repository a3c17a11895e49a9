package report

import (
	"maps"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
)

// statementsAllowed is how many a peer may have stored here in ten seconds.
const statementsAllowed = 40

// fellow is what has passed between this member and another player.
type fellow struct {
	// told is the last match that they have had a statement of.
	told proto.MatchID
	// signed is their latest, which says said. It may come before its match does.
	signed    proto.Signed
	said      *proto.Statement
	allowance roster.Allowance
}

// share gives the other players of the term this one's latest statement, or unless all is set only
// those who have had none. Any of them can then deliver it.
func (w *Witness) share(all bool) {
	s := w.open.said
	for _, p := range w.me.Players {
		if note := w.fellows.Of(p); (all || note.told != s.MatchID) && p != w.roster.Self && slices.Contains(s.With, p.ID) {
			note.told = s.MatchID
			w.me.Send(p, message.Statement, w.open.Own, nil)
		}
	}
}

// shareIfUnheard has the others witness that this member has played, if the server has not. That
// is seldom, which spares the links as a match starts.
func (w *Witness) shareIfUnheard() {
	const patience = 3 * time.Second
	if !w.open.delivered && (!w.roster.Server.Online() || w.roster.Since(w.saidAt) > patience) {
		w.share(false)
	}
}

// Receive takes another player's statement. Only the server can check it.
func (w *Witness) Receive(in membership.Incoming) error {
	return membership.Decode(in, func(in membership.Incoming, signed *proto.Signed) error {
		note, said := w.fellows.Of(in.From), signed.Read()
		if said == nil || note.allowance.Spend(w.roster.Now()) > statementsAllowed {
			return nil
		}
		if note.signed, note.said = *signed, said; w.open != nil && w.keep(in.From) {
			w.courier.save(w.open)
		}
		return nil
	})
}

// keep puts a peer's latest statement into the open folder, if it belongs there. In a long drop-in
// match, those who have no seat any more make way.
func (w *Witness) keep(p *roster.Peer) (kept bool) {
	f, note, t := w.open, w.fellows.Of(p), w.me.Term()
	if note.said == nil || note.said.MatchID != f.said.MatchID {
		return false
	}
	if len(f.Others) >= proto.MaxOthers {
		maps.DeleteFunc(f.Others, func(id proto.ID, _ proto.Signed) bool { return !t.HasSeatFor(id) })
	}
	f.Others[p.ID] = note.signed
	return true
}
