// Package match runs a member's copy of a match through the terms of a room: the
// session, its ending, its part in repairs, and snapshots.
//
// A [Keeper] holds the current [Match], and replaces it as terms and snapshots require.
package match

import (
	"crypto/ed25519"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/evidence"
	"github.com/hindsight-netplay/hindsight/netcode/internal/replay"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// countdown is the time between Resume and the next frame.
const countdown = 3 * time.Second

// Game is what a match needs of a netcode.Game, with its types erased.
type Game struct {
	ID string
	// Start starts a term's match.
	Start func(*term.Term) (netcode.Setup, *rollback.Machine, error)
	// Members returns the ui.Member.ID of each of its starters, by slot.
	Members func(*term.Term) []int
	// Read appends a local player's input for one frame. With seat -1 nothing is pressed.
	Read func(buf []byte, state rollback.State, seat, local int) []byte
	// ToMove is nil unless the game thinks.
	ToMove func(state rollback.State, seat int) bool
	// Extras is set if the players may send any.
	Extras, Saves bool
	// Key is the member's own.
	Key ed25519.PrivateKey
	// Progress may be nil. Saved is the packed state that this member has brought, if any.
	Progress Progress
	Saved    []byte
	// Observer, if set, hears of each checksum that all players have agreed on.
	Observer func(match proto.MatchID, frame netcode.Tick, sum uint64)
	// Lenient lifts the limit on pauses.
	Lenient bool
}

// member is what every type here knows of the room around it.
type member struct {
	roster  *roster.Roster
	me      *membership.Standing
	members *membership.Membership
}

// changeMode has the admin hold a ballot for another mode.
func (m member) changeMode(mode term.Mode, reason term.Reason) {
	m.members.ChangeMode(membership.ModeChange{Mode: mode, Reason: reason})
}

// forfeit has the admin put a member out of the match for good.
func (m member) forfeit(info term.Match, id proto.ID, reason term.Reason) {
	m.members.ChangeMode(membership.ModeChange{Mode: m.me.Term().Mode, Reason: reason, Match: info.ForfeitedBy(id)})
}

// Match is a member's copy of one match.
type Match struct {
	*replica
	// begun is the last term that the session has played in. feeder is the slot that
	// it follows instead, or -1. stale is set once it does neither.
	begun  proto.Stamp
	feeder int
	stale  bool
	// start is this member's own term.Match.Start.
	start uint64
	id    proto.MatchID
	// fits is what EndedIn last found, of the result compared.
	compared *proto.Result
	fits     bool
	// conceding is set once this player has asked to.
	conceding bool
	// fedAgreed counts the frames that a follower has been told are agreed. reloaded is set until the
	// first rows come, if an earlier life may have played them.
	fedAgreed wire.Frame
	reloaded  bool
	partial   partialEntry

	// Each of these has the replica, and knows nothing of the others.
	input   input
	patient patient
	mender  mender
	ending  ending
	backup  backup
}

// history is the part of a Match that outlasts a rejoin.
type history struct {
	recorder *replay.Recorder
	// played is set once this member has had a seat.
	played   bool
	desyncs  int
	findings []message.FindingBody
	absences absences
	harvest  harvest
	vouching vouching
}

func newMatch(around member, game *Game, t *term.Term, outbox *rollback.Outbox, parcels rollback.Parcels) (*Match, error) {
	setup, machine, err := game.Start(t)
	if err != nil {
		return nil, err
	}
	r := &replica{member: around, game: game, info: t.Match, setup: setup, machine: machine, slot: -1}
	m := &Match{replica: r, feeder: -1, id: t.MatchID(), input: input{match: r}, mender: mender{match: r}, backup: backup{match: r}}
	header := replay.HeaderOf(game.ID, message.JSON(setup), machine)
	m.history.recorder = replay.NewRecorder(header)
	m.history.vouching.ledger = &evidence.Ledger{Match: evidence.MatchOf(header), Machine: machine, Self: around.roster.Self.ID, Key: game.Key}
	m.history.harvest.seat(t, around.roster.Self.ID)
	m.session = rollback.New(rollback.Config{Machine: machine, Journal: journal{m}, Outbox: outbox, Parcels: parcels, Supply: r.supply})
	m.start = m.session.Sums.ConfirmedSum()
	return m, nil
}

// inherit takes over, at a saved world, from this member's earlier copy of the same match. If that has
// followed a player whose last frames were lost, its recording does not lead there, and is dropped.
func (m *Match) inherit(old *Match, saved rollback.Saved) {
	agreed, fresh := min(old.Agreed(), saved.Frame), m.history.recorder
	sum := old.session.Sums.SumAt(agreed)
	if m.history = old.history; agreed == saved.Frame && sum != rollback.Sum(saved.Data) {
		m.history.recorder = fresh
		return
	}
	m.history.recorder.Seal(old.session, agreed, sum)
}

// journal is the rollback.Journal of a Match.
type journal struct{ match *Match }

func (j journal) Agreed(s *rollback.Session, frame wire.Frame, sum uint64) {
	m := j.match
	m.history.recorder.Agreed(s, frame, sum)
	if m.game.Observer != nil && m.feeder < 0 {
		m.game.Observer(m.id, netcode.Tick(frame), sum)
	}
}

func (j journal) Loaded(s *rollback.Session, frame wire.Frame, world []byte) {
	j.match.history.recorder.Loaded(s, frame, world)
}

// PlayedIn reports whether the session has been playing in a term.
func (m *Match) PlayedIn(t *term.Term) bool { return t != nil && m.begun == t.Stamp && !m.stale }

// begin starts the session on the term just installed, which follows old. It fails if
// the session lacks the frames before it.
func (m *Match) begin(old *term.Term, start *membership.Start, damageAt []wire.Frame) (ok bool) {
	s, t, slot, now := m.session, m.me.Term(), m.me.Slot(), m.roster.Now()
	if s.Inputs.Hold(); m.stale {
		return false
	}
	if len(start.Rows) > 0 && s.Supply(start.Rows, m.PlayedIn(old)) != nil || s.Inputs.Known() != start.From {
		return false
	}
	if m.PlayedIn(old) {
		m.closeStints(start.From)
	}
	m.beginStints(t, start.From)
	if m.begun == (proto.Stamp{}) {
		s.DamageAt(slices.DeleteFunc(slices.Clone(damageAt), func(f wire.Frame) bool { return f <= start.From }))
	}
	next := rollback.Term{
		Epoch: t.Epoch(), From: start.From, Local: slot, Players: uint8(t.Present()), Lineup: m.lineup(t), Still: !t.Running(),
	}
	if start.Kept != 0 {
		next.Joining = uint8(t.Present() &^ start.Kept)
	}
	if start.Kept.Has(slot) { // Otherwise it has missed a term, in which a slot may have changed hands.
		next.Kept = uint8(start.Kept)
	}
	for other, p := range m.me.Players {
		next.Companions[other] = uint8(t.Seats.Companions(p.ID))
	}
	if t.Present().Count() == 1 && old.InMatch() && old.Present().Count() > 1 {
		m.undoDamage() // Nobody is left to notice it.
	}
	m.slot, m.slots, m.seats = slot, term.Only(slot)|term.Slots(next.Companions[slot]), t.Seats
	s.Begin(next)
	if !m.history.played {
		m.history.absences.begin(t, m.roster.Server.Members())
	}
	m.history.absences.note(now, t)
	m.begun, m.feeder, m.history.played = t.Stamp, -1, true
	if m.input.lateness.forget(t.Present()); t.Countdown {
		m.startAt = now + countdown
	}
	for other, p := range m.me.Players {
		if other != slot {
			s.Peers.KnowRTT(other, p.Link.LeastRTT())
		}
	}
	if !start.Kept.Has(slot) {
		s.StartAt(max(m.startAt, now))
	}
	if m.input.control != 0 {
		m.input.tell() // Anyone who has just come back has not heard.
	}
	if m.conceding { // The admin may have been busy, or be another.
		m.request(ui.Abort)
	}
	if m.startsApart() {
		m.request(otherStart)
	}
	m.patient, m.ending = patient{match: m.replica}, newEnding(m.replica)
	m.mender.begin(t.Mode == term.Resyncing)
	return true
}

// finish leaves the session on the match's last frame.
func (m *Match) finish(outcome *proto.Result) {
	if m.feeder >= 0 {
		m.session.CatchUp(0)
	} else if !m.stale && (m.over() || outcome.Forfeit) {
		m.history.recorder.Seal(m.session, m.session.Confirmed(), m.session.Sums.ConfirmedSum())
	}
	if !outcome.Abandoned && int(m.Confirmed()) >= outcome.Frames && m.EndedIn(outcome) {
		m.collect(m.Confirmed())
	}
}

// ID returns what the server knows it by.
func (m *Match) ID() proto.MatchID { return m.id }

// EndedIn reports whether this is the match of an ending, and has not come to another.
func (m *Match) EndedIn(e *proto.Result) bool {
	if m == nil || e == nil || m.id != e.MatchID {
		return false
	}
	if m.over() && m.Confirmed() < wire.Frame(e.Frames) && !e.Abandoned {
		return false
	}
	if m.compared != e { // It takes a hash of the state, and is asked on every refresh.
		m.compared = e
		m.fits = e.Abandoned || m.Confirmed() < wire.Frame(e.Frames) || rollback.FormatSum(m.session.Sums.ConfirmedSum()) == e.Checksum
	}
	return m.fits
}

// Stale reports whether this copy has fallen out of the match.
func (m *Match) Stale() bool { return m.stale }

// Played reports whether this member has ever had a seat in the match.
func (m *Match) Played() bool { return m.history.played }

// StartsIn returns the time until the first frame after a pause, which may be negative.
func (m *Match) StartsIn() time.Duration { return m.startAt - m.roster.Now() }

// Delivered counts this player's inputs that every other holds.
func (m *Match) Delivered() wire.Frame { return m.session.Peers.Delivered() }

// Stats returns the session's counters.
func (m *Match) Stats() rollback.Stats { return m.session.Stats() }

// Replay returns the match so far, as a file. It is given the room's latest ending, or nil.
func (m *Match) Replay(last *proto.Result) []byte {
	var forfeit *replay.Forfeit
	if m.EndedIn(last) && last.Forfeit {
		forfeit = &replay.Forfeit{Frame: wire.Frame(last.Frames), Winner: slices.IndexFunc(last.Players, func(s proto.Standing) bool { return s.Won })}
	}
	return m.history.recorder.File(m.session, forfeit)
}

// Describe fills in the match's part of a status.
func (m *Match) Describe(s *ui.Status) {
	stats := m.session.Stats()
	s.Frame, s.Confirmed = netcode.Tick(m.session.Frame()), netcode.Tick(m.session.Confirmed())
	s.Rollbacks, s.RollbackFrames, s.Stalls = stats.Rollbacks, stats.RollbackFrames, stats.Stalls
	s.InputDelay, s.Desyncs, s.Resyncs = m.session.Local.Delay(), m.history.desyncs, m.info.Resyncs
	for frame, sum := range m.session.Sums.Milestones() {
		s.Checksums[netcode.Tick(frame)] = rollback.FormatSum(sum)
	}
}

// Waiting reports whether the rules have yet to get the players' progress, or the save.
func (m *Match) Waiting() bool { return m.session.ConfirmedWorld().Waiting() }

// FillScene overwrites a scene with what to draw at a time, and reuses its slices. Unless
// the match is running, nothing is between two frames.
func FillScene[S any](m *Match, now time.Duration, running bool, scene *ui.Scene[S]) {
	s := m.session
	*scene = ui.Scene[S]{
		State: ValueOf[S](s.World().State), Previous: ValueOf[S](s.PreviousWorld().State),
		Confirmed: ValueOf[S](s.ConfirmedWorld().State), Announced: m.history.harvest.announced,
		Blend: 1, Frame: netcode.Tick(s.World().Number(s.Frame())), Corrected: s.TakeCorrected(),
		Seat: m.localSeat(m.slot), Setup: &m.setup,
		Events: scene.Events[:0], Names: m.machine.AppendNames(scene.Names[:0], s.World()),
	}
	if m.history.harvest.announced = nil; s.PreviousWorld().Waiting() {
		scene.Previous = scene.State
	}
	if running {
		scene.Blend = s.Blend(now)
	}
	for slot := range m.slots.All {
		if seat := m.localSeat(slot); seat >= 0 {
			scene.Local |= netcode.SeatsOf(seat)
		}
	}
	s.TakeEvents(func(e rollback.Event) { scene.Events = append(scene.Events, netcode.Event(e)) })
}

// ValueOf returns the game's own value in a state.
func ValueOf[S any](s rollback.State) *S { return s.Value().(*S) } //nolint:forcetypeassert // A game has one type of state.
