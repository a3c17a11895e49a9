package membership

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

const (
	// brokenAfter is how long two players may fail to hear each other by any route.
	brokenAfter = 2500 * time.Millisecond
	// seatingTime is how long a lobby waits for a follower who wants one of its free seats.
	seatingTime = 3 * time.Second
	// A player without a socket counts as offline after offlineAfter. Once one has a socket again,
	// all who can will have one within reconnectTime.
	offlineAfter, reconnectTime = 2 * time.Second, 6 * time.Second
)

// Standing is where a member stands: its term, and its role there. The other parts of a
// room read it, and only this package changes it.
type Standing struct {
	roster *roster.Roster
	room   Room

	// term is the newest that this member knows, or nil. players has its peers, by slot.
	term      *term.Term
	termSince time.Duration
	players   [proto.MaxSeats]*roster.Peer
	// aloneSince is when this member became the last player of its match, or negative.
	aloneSince time.Duration

	role Role
	// heldSince is when the role last became a held one.
	heldSince time.Duration
	// promised is the highest ballot that this member has answered.
	promised proto.Stamp
	// open has those that it has promised in and not seen end.
	open    []message.OpenBallot
	leaving bool
	// finished has the matches that it will not play again, although the server's copy is from before the end.
	finished []proto.MatchID
	recovery recovery
	// troubled is set while this player finds another late, or is found so.
	troubled bool

	// followed is the admin that a member without a seat has said hello to. welcomed is
	// set once that admin has answered, and so serves it. Mere word of a term does not
	// show that.
	followed *roster.Peer
	welcomed bool
	// servedBy is the admin from whom it has had all that a newcomer is sent, or nil.
	servedBy *roster.Peer
	// watching is set if the server serves it instead.
	watching bool
}

func (s *Standing) become(e event) {
	next := transitions[s.role][e]
	if next == s.role {
		return
	}
	if next.Held() && !s.role.Held() {
		s.heldSince = s.roster.Now()
	}
	s.role = next
	s.roster.Trace.Addf("role: %s", next)
}

// hold stops this member from confirming or starting anything until the next install.
func (s *Standing) hold() {
	if s.become(promises); s.term.InMatch() {
		s.room.Log().Hold()
	}
}

func (s *Standing) enter(t *term.Term) {
	if !t.InMatch() || !s.term.IsOfMatch(t.Match.Seed) {
		s.aloneSince = -1
	}
	if s.term != nil && s.term.Admin != t.Admin {
		s.servedBy = nil
	}
	s.term, s.termSince, s.players = t, s.roster.Now(), [proto.MaxSeats]*roster.Peer{}
	for slot, seat := range t.Seats {
		if seat.Present() {
			s.players[slot] = s.roster.Peer(seat.Peer)
		}
	}
	s.troubled = false
	s.setPatience()
	if s.role.Seated() {
		s.followed, s.welcomed = nil, false
	}
}

// setPatience says how long a silence counts for nothing. Input that fills the lines makes long ones.
func (s *Standing) setPatience() {
	crowded := s.troubled && s.Wide(s.roster.Self)
	if s.roster.SetLostAfter(roster.LostInLobby); s.term.InMatch() && !crowded {
		s.roster.SetLostAfter(roster.LostInMatch)
	}
}

// Role returns this member's.
func (s *Standing) Role() Role { return s.role }

// Seated reports whether this member has a seat in its term.
func (s *Standing) Seated() bool { return s.role.Seated() }

// Term returns the newest that this member knows, or nil.
func (s *Standing) Term() *term.Term { return s.term }

// Slot returns this member's place in the term, or -1.
func (s *Standing) Slot() int {
	if !s.Seated() {
		return -1
	}
	return s.term.SlotOf(s.roster.Self.Peer)
}

// IsAdmin reports whether this member is the admin of its term.
func (s *Standing) IsAdmin() bool { return s.Seated() && s.term.Admin == s.roster.Self.ID }

// Admin returns who this member takes orders from, which may be itself, or nil.
func (s *Standing) Admin() *roster.Peer {
	if s.Seated() {
		return s.players[s.term.Seats.Of(s.term.Admin)]
	}
	return s.followed
}

// Followed returns the admin that a member without a seat has said hello to, or nil.
func (s *Standing) Followed() *roster.Peer { return s.followed }

// Served notes that an admin has sent this member all that it sends a newcomer.
func (s *Standing) Served(by *roster.Peer) { s.servedBy = by }

// ServedBy returns that admin, or nil once there is another, or this member has started over.
func (s *Standing) ServedBy() *roster.Peer { return s.servedBy }

// Watching reports whether it follows the room through the server instead.
func (s *Standing) Watching() bool { return s.watching }

// Welcomed reports whether that admin, or the server, has answered.
func (s *Standing) Welcomed() bool { return s.welcomed }

// Player returns who is present in a slot, or nil.
func (s *Standing) Player(slot int) *roster.Peer { return s.players[slot] }

// Players yields the slot and the peer of everyone present in the term.
func (s *Standing) Players(yield func(int, *roster.Peer) bool) {
	for slot, p := range &s.players {
		if p != nil && !yield(slot, p) {
			return
		}
	}
}

// Counterparts returns the slots that this player negotiates with: for the admin every
// other, and for those the admin.
func (s *Standing) Counterparts() (slots []int) {
	for slot, p := range s.Players {
		if p != s.roster.Self && (s.IsAdmin() || p == s.Admin()) {
			slots = append(slots, slot)
		}
	}
	return slots
}

// NameOf returns a member's name, or "" if it is not known.
func (s *Standing) NameOf(id proto.ID) string {
	if s.term.HasSeatFor(id) {
		return s.term.Seats[s.term.Seats.Of(id)].Name
	}
	for _, m := range s.roster.Server.Members() {
		if m.ID == id {
			return m.Name
		}
	}
	return "Someone"
}

// HeldFor returns for how long this member has waited for an install, if it does.
func (s *Standing) HeldFor() time.Duration {
	if !s.role.Held() {
		return 0
	}
	return s.roster.Since(s.heldSince)
}

// Waited returns for how long this player has lacked the others that it needs to go on.
func (s *Standing) Waited() time.Duration {
	if s.term.TooFew() && s.aloneSince >= 0 {
		return s.roster.Since(s.aloneSince)
	}
	return s.HeldFor()
}

// AwaitsSeat reports whether this member wants a seat, and the term has one for it.
func (s *Standing) AwaitsSeat() bool {
	switch {
	case !s.role.Applies() || s.term == nil || s.term.HasForfeited(s.roster.Self.ID):
		return false
	case s.term.InMatch() && slices.Contains(s.finished, s.term.MatchID()):
		return false
	case s.term.HasSeatFor(s.roster.Self.ID):
		return true
	case s.term.Mode == term.Lobby:
		return len(s.term.Seats) < s.room.Capacity()
	default:
		return s.MayDropIn() && s.room.Party(s.roster.Self).Chosen
	}
}

// MayDropIn reports whether this member wants a seat, has none, and a running match has one open.
func (s *Standing) MayDropIn() bool {
	self := s.roster.Self.ID
	return s.role.Applies() && s.term.DropIn() && !s.term.HasSeatFor(self) && !s.term.HasForfeited(self) && s.term.Seats.Open() != 0
}

// hasPlace reports whether this member has a slot, or is about to take one in a match.
func (s *Standing) hasPlace() bool {
	return s.term.HasSeatFor(s.roster.Self.ID) || s.term.InMatch() && s.AwaitsSeat()
}

// ReadyForSeat reports whether it could also start to play there at once.
func (s *Standing) ReadyForSeat() bool {
	if !s.welcomed || s.watching || s.leaving || !s.AwaitsSeat() {
		return false
	}
	if !s.term.InMatch() {
		return true
	}
	return s.room.Log().InStep() && s.Unheard() == 0 && s.recovery.done(s) && (!s.MayDropIn() || s.metPlayers())
}

// metPlayers reports whether each has answered this newcomer.
func (s *Standing) metPlayers() bool {
	for _, p := range s.Players {
		if p.Beacon().At < 0 {
			return false
		}
	}
	return true
}

// Seating reports whether this admin's lobby has a free seat that a follower is about to ask for.
func (s *Standing) Seating() bool {
	if s.roster.Since(s.termSince) > seatingTime || len(s.term.Seats) >= s.room.Capacity() {
		return false
	}
	for p := range s.roster.Audience {
		if !p.ServedAsPlayer() && s.roster.Heard(p) && p.Beacon().WantsSeat {
			return true
		}
	}
	return false
}

// Unheard returns the slots of a match that this member has long failed to hear.
func (s *Standing) Unheard() (slots term.Slots) {
	self := s.roster.Self.ID
	if !s.term.InMatch() || !s.hasPlace() {
		return 0
	}
	for slot, p := range s.Players {
		if p.ID != self && p.Link.Active() && p.Link.Silence() > brokenAfter {
			slots.Add(slot)
		}
	}
	return slots
}

// TooSlow reports whether the others have gone on without this member until it keeps up.
func (s *Standing) TooSlow() bool { return s.term.InMatch() && s.term.TooSlow(s.roster.Self.ID) }

// Late returns the slots whose input keeps stalling a player, which may be this member.
func (s *Standing) Late(by *roster.Peer) term.Slots {
	switch {
	case !s.Seated() || !s.term.Running():
		return 0
	case by == s.roster.Self:
		return s.room.Log().Late()
	case by.Beacon().Term.Round == s.term.Round && s.roster.Heard(by):
		return by.Beacon().Late & s.term.Present()
	default:
		return 0
	}
}

// Wide reports whether a player, which may be this member, has input that fills its packets.
func (s *Standing) Wide(p *roster.Peer) bool {
	if p != s.roster.Self {
		return p.Beacon().Wide
	}
	return s.Seated() && s.term.Running() && s.room.Log().Wide()
}

func (s *Standing) stamp() (stamp proto.Stamp) {
	if s.term != nil {
		stamp = s.term.Stamp
	}
	return stamp
}

// beaconOf returns where a peer says that it stands, which may be this member itself.
func (s *Standing) beaconOf(p *roster.Peer) roster.Beacon {
	if p != s.roster.Self {
		return p.Beacon()
	}
	return roster.Beacon{
		Term: s.stamp(), Promised: s.promised, Seated: s.Seated(), Held: s.role.Held(),
		WantsSeat: s.role.Applies(), ReadyForSeat: s.ReadyForSeat(), Unheard: s.Unheard(), Late: s.Late(p),
		SlowMachine: s.troubled && s.roster.Health.SlowMachine(), SlowLine: s.troubled && s.roster.Health.SlowLine(),
		Offline: s.Seated() && s.roster.Server.OfflineFor() > offlineAfter, Calls: s.calls(), Wide: s.Wide(p),
	}
}

// calls reports whether this player's admin has lost the server, where someone waits for it.
func (s *Standing) calls() bool {
	server := &s.roster.Server
	if !s.Seated() || s.IsAdmin() || !server.Online() || s.roster.Since(server.OnlineSince()) < reconnectTime || !s.Admin().Beacon().Offline {
		return false
	}
	return server.Lists(func(m proto.Member) bool { return m.Online && !s.term.Includes(m.Peer) })
}

// spectates reports whether this member would not take a free seat now.
func (s *Standing) spectates() bool {
	choosing := s.term.DropIn() && !s.room.Party(s.roster.Self).Chosen
	return !s.Seated() && (s.role == Spectator || s.leaving || choosing || s.term.HasForfeited(s.roster.Self.ID))
}

// Check guards against a term from a peer or the server.
func (s *Standing) Check(t *term.Term) error {
	if !t.WellFormed() || !s.room.Accepts(t) {
		return term.ErrImpossible
	}
	return nil
}
