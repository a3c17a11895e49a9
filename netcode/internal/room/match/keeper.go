package match

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Keeper holds a member's current match, or else its latest.
type Keeper struct {
	member
	game   Game
	match  *Match
	wishes wishes
	// Outbox takes the local players' commands. posting is the seed of the match that it is open
	// for, in which this member last played at playedAt.
	Outbox   rollback.Outbox
	posting  uint64
	playedAt time.Duration
	parcels  parcels
	Thinker  Thinker
	// fixedDelay is the player's choice of input delay, or -1.
	fixedDelay int
	damageAt   []wire.Frame
}

// NewKeeper returns a keeper with no match. Each match that it plays is damaged on purpose
// at the given frames.
func NewKeeper(ro *roster.Roster, members *membership.Membership, game Game, damageAt []wire.Frame) *Keeper {
	k := &Keeper{member: member{ro, members.Standing(), members}, game: game, fixedDelay: -1, damageAt: damageAt}
	k.parcels.member, k.Thinker = k.member, Thinker{roster: ro, toMove: game.ToMove, outbox: &k.Outbox}
	return k
}

// Latest returns the current match or else the last, or nil.
func (k *Keeper) Latest() *Match { return k.match }

// Holds reports whether that is the match of a term, up to date or not.
func (k *Keeper) Holds(t *term.Term) bool { return k.match != nil && t.IsOfMatch(k.match.Seed()) }

// InStep reports whether it is the current term's match, and keeps up with it.
func (k *Keeper) InStep() bool { return k.Holds(k.me.Term()) && !k.match.stale }

// Accepts rejects a term that would change the data of a match in the middle of it.
func (k *Keeper) Accepts(t *term.Term) bool {
	return !k.Holds(t) || slices.Equal(k.match.info.Data, t.Match.Data) && slices.Equal(k.match.info.First, t.Match.First)
}

// ErrBehind is the error for a term whose start this member's match has not reached.
var ErrBehind = errors.New("the frames before the term are missing")

// Changed makes the match fit a change of term. Any error but ErrBehind is the game's
// reason not to start.
func (k *Keeper) Changed(c membership.Change) error {
	defer k.fitOutbox(c.Start)
	t := k.me.Term()
	switch k.wishes.changed(k.roster, k.me); {
	case c.StartOver && k.match != nil:
		k.match.stale = true
		return nil
	case k.Finished(c):
		k.match.finish(t.Last)
		return nil
	case c.StartOver || !t.InMatch():
		return nil
	}
	if k.me.Seated() && !k.Holds(t) {
		m, err := k.newMatch(t)
		if err != nil {
			return err
		}
		k.match = m
	}
	if k.InStep() {
		k.match.info = t.Match
		k.match.history.harvest.seat(t, k.roster.Self.ID)
	}
	if c.Start != nil && !k.match.begin(c.Old, c.Start, k.damageAt) {
		return ErrBehind
	}
	return nil
}

// fitOutbox keeps commands for as long as they can be told to have landed or not. In a drop-in match,
// another may have had the slot of one who was long away.
func (k *Keeper) fitOutbox(start *membership.Start) {
	const longAway = 25 * time.Second
	switch t, self := k.me.Term(), k.roster.Self.ID; {
	case !t.IsOfMatch(k.posting):
		k.Outbox.Close(rollback.ErrEnded)
	case !t.HasSeatFor(self) || t.HasForfeited(self), t.DropIn() && (start != nil && !start.Kept.Has(k.me.Slot()) || !k.me.Seated()) && k.roster.Since(k.playedAt) > longAway:
		k.Outbox.Close(rollback.ErrLostSeat)
	}
	if t := k.me.Term(); start != nil && k.InStep() && !t.HasForfeited(k.roster.Self.ID) {
		slots := map[int]int{}
		for slot := range k.match.slots.All {
			slots[t.Seats[slot].Local] = slot
		}
		k.posting, k.playedAt = t.Match.Seed, k.roster.Now()
		k.Outbox.Open(slots)
	}
}

// Follow takes from the match what has become certain, and asks for any move that is this machine's to work out.
func (k *Keeper) Follow() {
	k.collect()
	if k.me.Seated() && k.InStep() && k.match.feeder < 0 {
		k.playedAt = k.roster.Now()
		k.Thinker.run(k.match)
		if k.match.PlayedIn(k.me.Term()) {
			k.match.vouch()
		}
	} else {
		k.Thinker.run(nil)
	}
}

// Finished reports whether a change of term brings the result of this member's match.
func (k *Keeper) Finished(c membership.Change) bool {
	t := k.me.Term()
	if !k.Holds(c.Old) || t.InMatch() {
		return false
	}
	return t.Last != nil && t.Last.MatchID == c.Old.MatchID()
}

func (k *Keeper) newMatch(t *term.Term) (*Match, error) {
	m, err := newMatch(k.member, &k.game, t, &k.Outbox, &k.parcels)
	if err == nil {
		m.session.Local.FixDelay(k.fixedDelay)
	}
	return m, err
}

// Restore replaces the match with one that starts where a snapshot and its journal end, and follows its admin.
// On an error it changes nothing.
func (k *Keeper) Restore(snap *Snapshot) error {
	m, err := k.newMatch(snap.Term)
	if err != nil {
		return err
	}
	saved := snap.Saved
	if len(saved.Data) == 0 || len(snap.journal) > 0 {
		if saved, err = m.machine.Replay(saved, snap.journal); err != nil {
			return err
		}
	}
	if k.Holds(snap.Term) {
		m.inherit(k.match, saved)
	} else {
		m.reloaded = snap.Term.HasSeatFor(k.roster.Self.ID)
	}
	m.partial = snap.partial
	m.history.vouching.ledger.Borrow()
	if err := m.session.Enter(saved); err != nil {
		return err
	}
	m.feeder = snap.Term.Seats.Of(snap.Term.Admin)
	m.session.Begin(rollback.Term{From: saved.Frame, Local: rollback.Follower, Players: uint8(term.Only(m.feeder)), Coarse: k.me.Watching()})
	k.match = m
	k.roster.Trace.Addf("match: restored at frame %d, from %d bytes", saved.Frame, len(snap.Data))
	return nil
}

// Running reports whether time moves the match on.
func (k *Keeper) Running() bool {
	if !k.InStep() || k.members.Halted() || !k.me.Term().Running() || k.match.startsApart() {
		return false
	}
	return !k.me.Seated() || k.match.begun == k.me.Term().Stamp
}

// Advance simulates the frames of a Running match that are due, and returns when the next is.
func (k *Keeper) Advance() (next time.Duration) { return k.match.input.advance(k.allStop()) }

// allStop reports whether every player asks to stop, and none is about to come back.
func (k *Keeper) allStop() bool { return k.wishes.allStop(k.match) && k.Returning() == 0 }

// WishOf returns whether a slot asks to stop the match, and the seat that it asks to swap into, or -1.
func (k *Keeper) WishOf(slot int) (stop bool, seat int) { return k.wishes.of(k.match, slot) }

// ReceiveInput takes an input packet. The link says who sent it, and so whose input it is.
func (k *Keeper) ReceiveInput(from proto.Peer, packet []byte) error {
	if !k.me.Seated() || !k.Running() {
		return nil
	}
	if slot := k.me.Term().SlotOf(from); slot >= 0 {
		if err := k.match.session.Peers.Receive(k.roster.Now(), slot, packet); !errors.Is(err, rollback.ErrStale) {
			return err
		}
	}
	return nil
}

// Run does a Player's part in repairs and in the ending. For the admin it returns the
// lobby to go on to, once all players agree on the result.
func (k *Keeper) Run() (next *term.Term) {
	t := k.me.Term()
	if !t.InMatch() {
		return nil
	}
	k.match.vouch() // The others get its last voucher before its part in the ending.
	k.match.input.dropLapsed()
	k.match.patient.run()
	k.match.mender.run()
	switch {
	case t.Mode == term.Resyncing, k.members.ChangingMode():
	case t.Mode == term.Playing || t.TooFew():
		return k.match.ending.run()
	case k.me.IsAdmin() && k.allStop(): // It takes a frame for the referee to see that.
		k.changeMode(term.Playing, term.Reason{})
	}
	return nil
}

// Receive takes a message whose topic is the match.
func (k *Keeper) Receive(in membership.Incoming) error {
	switch m := k.match; in.Kind {
	case message.Parcel:
		if k.game.Extras {
			k.parcels.receive(in)
		}
		return nil
	case message.Voucher:
		return membership.Decode(in, k.onVoucher)
	case message.Request:
		return membership.Decode(in, k.onRequest)
	case message.Wish:
		return membership.Decode(in, k.wishes.onWish)
	case message.Ending:
		return membership.Decode(in, m.ending.receive)
	case message.Recheck:
		return membership.Decode(in, m.patient.onRecheck)
	case message.Vote:
		return membership.Decode(in, m.mender.onVote)
	case message.Donate:
		return membership.Decode(in, m.patient.onDonate)
	case message.State:
		return membership.Decode(in, m.patient.onState)
	case message.Loaded:
		return membership.Decode(in, m.mender.onLoaded)
	case message.Finding:
		return membership.Decode(in, m.onFinding)
	case message.DeepCheck:
		return membership.Decode(in, m.patient.onDeepCheck)
	case message.Answer:
		return membership.Decode(in, m.mender.onAnswer)
	default:
		k.LoadShared(in.Blob)
		return nil
	}
}

// LoadShared takes a resync's snapshot, whichever way it came.
func (k *Keeper) LoadShared(data []byte) {
	if k.me.Role() == membership.Player && k.me.Term().Mode == term.Resyncing && k.match.patient.loadShared(k.ParseSnapshot(data)) {
		k.match.mender.machine.SnapshotBack(k.roster.Now())
	}
}

// SeatOf returns the seat that a slot plays now. Outside a match they are the same.
func (k *Keeper) SeatOf(slot int) int {
	if !k.InStep() {
		return slot
	}
	return k.match.seatOf(slot)
}

// FixedDelay returns the input delay that the player chose, or -1 if it adapts.
func (k *Keeper) FixedDelay() int { return k.fixedDelay }

// FixDelay sets that.
func (k *Keeper) FixDelay(frames int) error {
	if frames < -1 || frames > rollback.MaxDelay {
		return fmt.Errorf("the input delay can be from 0 to %d frames", rollback.MaxDelay)
	}
	if k.fixedDelay = frames; k.match != nil {
		k.match.session.Local.FixDelay(frames)
	}
	return nil
}

// Damage changes this member's state, to show recovery. It does so only where that can follow:
// while the match is played, and another player holds it too.
func (k *Keeper) Damage() {
	if k.Running() && !k.match.over() && (!k.me.Seated() || k.me.Term().Present().Count() > 1) {
		k.roster.Trace.Addf("match: damaged on purpose at frame %d", k.match.Confirmed())
		k.match.session.Settle()
		k.match.session.Damage(k.me.Term().Seats.Of(k.roster.Self.ID))
	}
}
