package report

import (
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// Witness says where this member stands in its match, whenever that changes.
type Witness struct {
	roster  *roster.Roster
	me      *membership.Standing
	matches *match.Keeper
	courier *Courier

	key    ed25519.PrivateKey
	ticket []byte
	// seat is the folders' word for this member of this room.
	seat string

	// open is the folder of the latest match that this member has played in, or nil. It tells of position.
	open      *folder
	position  position
	saidAt    time.Duration
	fellows   roster.Notes[fellow]
	exclusion exclusion
	// continued is set once this member has gone on from the server's copy, until the server answers or another player is back.
	continued bool
	ruling    ruling
	appeal    appeal
}

// position is all that a player's statement depends on.
type position struct {
	term      proto.Stamp
	ending    uint64
	alone     bool
	returning term.Slots
	// overdue is set once the admin has long failed to announce the ending.
	overdue bool
}

// NewWitness returns one that signs with a key.
func NewWitness(ro *roster.Roster, me *membership.Standing, matches *match.Keeper, courier *Courier, key ed25519.PrivateKey) *Witness {
	return &Witness{roster: ro, me: me, matches: matches, courier: courier, key: key}
}

// Joined takes the server's welcome on each socket. With the first, this life takes over from the last.
// It returns this member's last word on its latest match in this room, and on each that the server has not closed.
func (w *Witness) Joined(joined *proto.Joined) (said []proto.Statement) {
	w.courier.Reconnected()
	if w.ticket = joined.Ticket; w.seat == "" {
		w.takeOver(joined.Code)
	}
	for _, f := range w.courier.folders {
		if f.Seat == w.seat && f != w.open {
			said = append(said, *f.said)
		}
	}
	if w.open != nil {
		said = append(said, *w.open.said)
	}
	return said
}

func (w *Witness) takeOver(code string) {
	w.seat = fmt.Sprintf("%.8x", sha256.Sum256(slices.Concat(w.key, []byte(code))))
	for _, f := range w.courier.folders {
		if f.Seat == w.seat && (w.open == nil || f.said.Term.Compare(w.open.said.Term) > 0) {
			w.open = f
		}
	}
}

// Changed takes a change of term, after the match has.
func (w *Witness) Changed(c membership.Change) {
	t := w.me.Term()
	if c.Start != nil {
		w.continued = c.Start.Continued || w.continued && t.InMatch() && len(t.Players()) == 1
	}
	switch {
	case c.StartOver || !w.inPlay():
	case t.MatchID() == w.open.said.MatchID:
		if t.HasForfeited(w.roster.Self.ID) {
			w.amend(proto.Quit)
		}
	case w.matches.Finished(c) && w.matches.Latest().PlayedIn(c.Old) && t.Includes(w.roster.Self.Peer):
		// It never repeats what the admin has announced, or the admin's word would count twice.
		own, stand := w.matches.Latest().Outcome(c.Old, c.Old.TooFew()), proto.Finished
		if !sameEnding(own, t.Last) {
			stand = proto.Objects
		}
		w.state(c.Old, stand, own)
	case t.Round < w.open.said.Match:
	case w.exclusion.proven:
		w.amend(proto.Objects)
	default:
		w.amend(proto.Out)
	}
}

func (w *Witness) inPlay() bool { return w.open != nil && w.open.said.Stand.InPlay() }

// Run says what there is to say. It comes before a player's part in the ending, so that
// whoever learns of the result holds everyone's word for it.
func (w *Witness) Run() {
	if w.inPlay() && w.open.attends {
		w.exclusion.watch(w.roster, w.me)
	}
	if !w.plays() {
		return
	}
	t, m := w.me.Term(), w.matches.Latest()
	now := position{term: t.Stamp, ending: m.Ending(), alone: t.TooFew() || w.stranded(), returning: w.matches.Returning()}
	now.overdue = now.ending != 0 && now.ending == w.position.ending && w.roster.Roll.Refereed() && (w.position.overdue || w.roster.Since(w.saidAt) > announceTime)
	if changed := w.appeal.watch(w.roster, w.me, w.matches); changed || now != w.position {
		stand := proto.Playing
		if w.position = now; now.ending != 0 {
			stand = proto.Over
		}
		w.state(t, stand, m.Outcome(t, now.alone || w.appeal.appeals))
	}
	w.shareIfUnheard()
}

func (w *Witness) plays() bool {
	t := w.me.Term()
	return w.me.Seated() && w.matches.InStep() && w.matches.Latest().PlayedIn(t) && !t.HasForfeited(w.roster.Self.ID)
}

// stranded reports whether this player has long heard none of those that it needs. It can't tell
// whether they have gone or it is cut off, but the server can, once it hears from one side or both.
func (w *Witness) stranded() bool {
	if w.me.HeldFor() < proto.ReloadTime {
		return false
	}
	for _, p := range w.me.Players {
		if p != w.roster.Self && w.roster.Heard(p) {
			return false
		}
	}
	t := w.me.Term()
	return !t.Match.Solo && t.Seats.Companions(w.roster.Self.ID) == 0
}

// Leave is for a member who is about to, for good.
func (w *Witness) Leave() {
	switch w.Run(); {
	case !w.inPlay():
	case w.open.said.Stand == proto.Over: // Its word may be the last that the result needs.
		w.open.attends = false
		w.courier.post(w.open)
	case w.plays():
		w.state(w.me.Term(), proto.Quit, w.matches.Latest().Outcome(w.me.Term(), w.position.alone))
	case w.exclusion.proven:
		w.amend(proto.Objects)
	default:
		w.amend(proto.Quit)
	}
}

// state makes a statement as a player of a term.
func (w *Witness) state(t *term.Term, stand proto.Stand, outcome *proto.Result) {
	s := proto.Statement{MatchID: t.MatchID(), DropIn: t.DropIn(), Term: t.Stamp, Paused: t.Mode == term.Paused, Unmet: w.matches.Latest().Unmet()}
	for _, seat := range t.Starters() {
		if seat.Local == 0 {
			s.Starters = append(s.Starters, seat.ID)
		}
	}
	for _, p := range t.Players() {
		s.With = append(s.With, p.ID)
	}
	for slot, seat := range t.Seats {
		if seat.Slow || w.position.returning.Has(slot) {
			s.Excused = append(s.Excused, seat.ID)
		}
	}
	if w.open == nil || w.open.said.MatchID != s.MatchID {
		w.begin(s.MatchID)
	}
	if w.open.said.Stand != proto.Finished {
		w.open.Result, w.open.attends = message.JSON(outcome), true
		w.addEvidence(&s, stand, outcome)
		w.say(s, stand)
	}
}

// begin opens a folder for a match, unless this member has been in it before.
func (w *Witness) begin(id proto.MatchID) {
	name := fmt.Sprintf("%s-%d-%d", w.seat, id.Match, id.Seed)
	w.open = &folder{Version: folderVersion, Name: name, Seat: w.seat, Others: map[proto.ID]proto.Signed{}, said: &proto.Statement{MatchID: id}}
	if i := slices.IndexFunc(w.courier.folders, func(f *folder) bool { return f.Name == name }); i >= 0 {
		w.open = w.courier.folders[i]
	}
	for _, p := range w.roster.Others() {
		w.keep(p)
	}
}

// amend repeats the last statement, with another stand.
func (w *Witness) amend(stand proto.Stand) {
	s := *w.open.said
	if m := w.matches.Latest(); s.Refereed && s.Exhibit == nil && m != nil && m.ID() == s.MatchID {
		w.exhibit(&s, false)
	}
	s.Show = nil
	w.say(s, stand)
}

func (w *Witness) say(s proto.Statement, stand proto.Stand) {
	f := w.open
	s.Stand, s.Sum, s.Number = stand, proto.ResultSum(f.Result), f.said.Number+1
	f.said, f.Own = &s, s.Sign(w.key, w.ticket)
	w.roster.Trace.Addf("report: %s, in round %d", stand, s.Match)
	w.courier.post(f)
	if w.saidAt = w.roster.Now(); stand == proto.Over || stand == proto.Quit {
		w.share(true)
	}
}

// sameEnding leaves out the names, which the server has its own say on.
func sameEnding(a, b *proto.Result) bool {
	sameSeats := slices.EqualFunc(a.Players, b.Players, func(a, b proto.Standing) bool {
		a.Name = b.Name
		return a == b
	})
	sameKind := a.Stopped == b.Stopped && a.Abandoned == b.Abandoned && a.Forfeit == b.Forfeit && a.Cooperative == b.Cooperative && a.Continued == b.Continued
	return sameSeats && sameKind && a.Frames == b.Frames && a.Checksum == b.Checksum && a.Headline == b.Headline
}

// keptOutTime is far longer than an honest admin takes to seat a player who is back.
const keptOutTime = 8 * time.Second

// exclusion is the evidence that an admin keeps this player out of its match, to win without them.
type exclusion struct {
	// clear is when there was last no sign of that.
	clear  time.Duration
	proven bool
}

func (e *exclusion) watch(ro *roster.Roster, me *membership.Standing) {
	admin := ro.OtherAdmin()
	if me.Role() == membership.Player || me.TooSlow() || me.Watching() || admin == nil {
		*e = exclusion{clear: ro.Now()}
		return
	}
	// The server relays between any two that reach it, so such an admin is silent by choice.
	ignored := admin.Link.Silence() > roster.LostInMatch || me.ReadyForSeat()
	if ignored {
		ro.Probe()
	}
	if !ignored || !ro.Health.ReachesServer() {
		e.clear = ro.Now()
	}
	e.proven = e.proven || ro.Since(e.clear) > keptOutTime
}
