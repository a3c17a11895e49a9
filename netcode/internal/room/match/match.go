// Package match runs a member's copy of a match through the terms of a room: the
// session, its ending, quiet repair, the admin's resync, and snapshots.
//
// A [Keeper] holds the current [Match], and replaces it as terms and snapshots require.
package match

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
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
	// Setup returns what a term's match starts from, and Machine starts it.
	Setup   func(*term.Term) netcode.Setup
	Machine func(netcode.Setup) (*rollback.Machine, error)
	// Members returns the ui.Member.ID of each of that setup's players.
	Members func(*term.Term) []int
	// Read appends a local player's input for one frame. With seat -1 nothing is pressed.
	Read func(buf []byte, state rollback.State, seat, local int) []byte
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
	member
	game    *Game
	info    *term.Match
	setup   netcode.Setup
	machine *rollback.Machine
	session *rollback.Session
	// start is the checksum of the world before frame 0.
	start   uint64
	history history
	// loads counts the times that a peer's state has replaced this one's.
	loads int

	// begun is the last term that the session has played in. feeder is the slot that
	// it follows instead, or -1. stale is set once it does neither.
	begun  proto.Stamp
	feeder int
	stale  bool
	// slot is the own one that it has last played, or -1. slots has its companions' too, and
	// seats is those of that term.
	slot    int
	slots   term.Slots
	seats   term.Seats
	startAt time.Duration
	id      proto.MatchID
	// fits is what EndedIn last found, of the ending compared.
	compared *term.Ending
	fits     bool
	// conceding is set once this player has asked to.
	conceding bool

	input    input
	repair   repair
	resync   resync
	ending   ending
	lateness lateness
	cached   cachedSnapshot
	backup   backup
}

// history is the part of a Match that outlasts a rejoin.
type history struct {
	recorder *replay.Recorder
	// played is set once this member has had a seat.
	played   bool
	desyncs  int
	findings []message.FindingBody
	absences absences
}

func newMatch(around member, game *Game, t *term.Term) (*Match, error) {
	setup := game.Setup(t)
	machine, err := game.Machine(setup)
	if err != nil {
		return nil, err
	}
	m := &Match{member: around, game: game, info: t.Match, setup: setup, machine: machine, feeder: -1, slot: -1, id: t.MatchID()}
	m.history.recorder = replay.NewRecorder(replay.Header{
		Game: game.ID, TickRate: machine.TickRate, InputBytes: machine.InputBytes, Setup: message.JSON(setup), DropIn: machine.DropIn,
	})
	m.session = rollback.New(rollback.Config{Machine: machine, Journal: journal{m}})
	m.start = m.session.Sums.ConfirmedSum()
	m.input, m.repair, m.backup = input{match: m}, repair{match: m}, backup{match: m}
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
	s.Begin(next)
	m.history.absences.note(now, t, !m.history.played)
	m.begun, m.feeder, m.history.played = t.Stamp, -1, true
	m.slot, m.slots, m.seats = slot, term.Only(slot)|term.Slots(next.Companions[slot]), t.Seats
	if m.lateness.forget(t.Present()); t.Countdown {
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
	m.repair, m.resync, m.ending = repair{match: m, repairedAt: m.repair.repairedAt}, resync{match: m}, newEnding(m)
	return true
}

// finish leaves the session on the match's last frame.
func (m *Match) finish(outcome *ui.Outcome) {
	if m.feeder >= 0 {
		m.session.CatchUp(0)
	} else if !m.stale && (m.over() || outcome.Forfeit) {
		m.history.recorder.Seal(m.session, m.session.Confirmed(), m.session.Sums.ConfirmedSum())
	}
}

func (m *Match) over() bool { return m.session.ConfirmedWorld().Over != rollback.NotOver }

// ended reports whether there is nothing more to play.
func (m *Match) ended() bool { return m.over() || m.info.Void }

// load replaces the confirmed past with a peer's. On an error nothing has changed.
func (m *Match) load(saved rollback.Saved) (rollback.Change, error) {
	m.session.Settle()
	change, err := m.session.Load(saved)
	if err == nil {
		m.loads++
	}
	return change, err
}

// Seed tells matches apart.
func (m *Match) Seed() uint64 { return m.info.Seed }

// ID returns what the server knows it by.
func (m *Match) ID() proto.MatchID { return m.id }

// EndedIn reports whether this is the match of an ending, and has not come to another.
func (m *Match) EndedIn(e *term.Ending) bool {
	if m == nil || e == nil || m.id != e.Of {
		return false
	}
	if o := &e.Outcome; m.compared != e { // It takes a hash of the state, and is asked on every refresh.
		m.compared = e
		m.fits = o.Abandoned || m.Confirmed() < wire.Frame(o.Frames) || rollback.FormatSum(m.session.Sums.ConfirmedSum()) == o.Checksum
	}
	return m.fits
}

// Stale reports whether this copy has fallen out of the match.
func (m *Match) Stale() bool { return m.stale }

// Played reports whether this member has ever had a seat in the match.
func (m *Match) Played() bool { return m.history.played }

// StartsIn returns the time until the first frame after a pause, which may be negative.
func (m *Match) StartsIn() time.Duration { return m.startAt - m.roster.Now() }

// Confirmed counts the frames that rest on no prediction.
func (m *Match) Confirmed() wire.Frame { return m.session.Confirmed() }

// Agreed counts those whose checksum every player has matched.
func (m *Match) Agreed() wire.Frame { return m.session.Sums.Base().Frame }

// Delivered counts this player's inputs that every other holds.
func (m *Match) Delivered() wire.Frame { return m.session.Peers.Delivered() }

// Frames returns how many of the match's frames stand for so many at 60 Hz.
func (m *Match) Frames(at60Hz wire.Frame) wire.Frame { return m.machine.Frames(at60Hz) }

// Stats returns the session's counters.
func (m *Match) Stats() rollback.Stats { return m.session.Stats() }

// Replay returns the match so far, as a file. It is given the room's latest ending, or nil.
func (m *Match) Replay(last *term.Ending) []byte {
	var forfeit *replay.Forfeit
	if m.EndedIn(last) && last.Outcome.Forfeit {
		outcome := &last.Outcome
		forfeit = &replay.Forfeit{Frame: wire.Frame(outcome.Frames), Winner: slices.IndexFunc(outcome.Players, func(s ui.Standing) bool { return s.Won })}
	}
	return m.history.recorder.File(m.session, forfeit)
}

// seatOf returns the seat that a slot plays now, or -1 for that slot.
func (m *Match) seatOf(slot int) int {
	if slot < 0 {
		return -1
	}
	return int(m.session.World().SeatOf[slot])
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

// FillScene overwrites a scene with what to draw at a time, and reuses its slices. Unless
// the match is running, nothing is between two frames.
func FillScene[S any](m *Match, now time.Duration, running bool, scene *ui.Scene[S]) {
	s := m.session
	*scene = ui.Scene[S]{
		State: ValueOf[S](s.World().State), Previous: ValueOf[S](s.PreviousWorld().State),
		Blend: 1, Frame: netcode.Tick(s.Frame()), Corrected: s.TakeCorrected(),
		Seat: m.localSeat(m.slot), Setup: &m.setup,
		Events: scene.Events[:0], Names: m.machine.AppendNames(scene.Names[:0], s.World()),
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
