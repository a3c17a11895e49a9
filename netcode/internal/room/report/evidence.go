package report

import (
	"crypto/sha256"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// announceTime is how long a player whose match is over waits for the admin, before it turns to the referee.
	announceTime = 5 * time.Second
	// A player appeals after stallTime. One that is appealed against shows its input again after showEvery.
	stallTime, showEvery = 3 * time.Second, time.Second
)

// addEvidence adds to a statement what a referee needs. An exhibit goes with any that may be the player's last word.
func (w *Witness) addEvidence(s *proto.Statement, stand proto.Stand, outcome *proto.Result) {
	if w.open.Exhibit, s.Refereed = nil, w.roster.Roll.Refereed(); !s.Refereed {
		return
	}
	if w.open.Tickets == nil || len(w.open.Tickets) > proto.MaxOthers-proto.MaxSeats {
		w.open.Tickets = map[proto.ID][]byte{}
	}
	for _, id := range s.With {
		if ticket := w.roster.Roll.Ticket(id); ticket != nil && id != w.roster.Self.ID {
			w.open.Tickets[id] = ticket
		}
	}
	if stand == proto.Playing {
		s.Show = w.appeal.show
	}
	if !stand.InPlay() || w.position.overdue || stand == proto.Playing && outcome.Forfeit {
		w.exhibit(s, !outcome.Abandoned)
	}
}

// exhibit adds one. If that is to prove no result, it is needed only where someone may have cheated.
func (w *Witness) exhibit(s *proto.Statement, proves bool) {
	if data, troubled := w.matches.Latest().Exhibit(); (proves || troubled) && len(data) <= proto.MaxExhibitBytes {
		sum := sha256.Sum256(data)
		w.open.Exhibit, s.Exhibit = data, &proto.Exhibit{Sum: sum[:], Bytes: len(data), Troubled: troubled}
	}
}

// appeal is a player's part in a duel that has stalled, although both are heard.
type appeal struct {
	// confirmed has been the count of frames since moved, in term.
	term      proto.Stamp
	confirmed wire.Frame
	moved     time.Duration
	// appeals is set while this player waits for the other's input, and accused while the other says that it does.
	appeals, accused bool
	// show is what it has last shown, at shownAt, or nil.
	show    *proto.Show
	shownAt time.Duration
}

// watch reports whether there is something new to show.
func (a *appeal) watch(ro *roster.Roster, me *membership.Standing, matches *match.Keeper) (changed bool) {
	t, m, other := me.Term(), matches.Latest(), -1
	for slot, p := range me.Players {
		if p != ro.Self && t.Present().Count() == 2 && ro.Heard(p) {
			other = slot
		}
	}
	if a.term != t.Stamp {
		*a = appeal{term: t.Stamp, moved: ro.Now()}
	}
	inPlay := other >= 0 && ro.Roll.Refereed() && me.Role() == membership.Player && matches.Running() && m.StartsIn() < 0 && m.Ending() == 0 && !t.Match.Solo
	if !inPlay || m.Confirmed() != a.confirmed {
		a.confirmed, a.moved = m.Confirmed(), ro.Now()
	}
	appeals := ro.Since(a.moved) > stallTime
	if changed, a.appeals = appeals != a.appeals, appeals; !inPlay || !changed && (!a.accused || ro.Since(a.shownAt) < showEvery) {
		if changed {
			a.show = nil
		}
		return changed
	}
	show := m.Show(other)
	if show.Appeals = appeals; !changed && a.show != nil && a.show.Sent == show.Sent {
		return false
	}
	a.show, a.shownAt = &show, ro.Now()
	return true
}

// Shown takes the other player's input, by way of the server.
func (w *Witness) Shown(s *proto.Shown) {
	if w.plays() && s.Term == w.appeal.term {
		w.appeal.accused = s.Appeals
		_ = w.matches.ReceiveInput(s.From, s.Packet) // If it is of no use, this player's own appeal stands.
	}
}

// Appeals reports whether this player has told the server that the other holds the match up.
func (w *Witness) Appeals() bool { return w.appeal.appeals && w.plays() }
