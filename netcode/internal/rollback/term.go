package rollback

import (
	"errors"
	"time"
)

// Term says who plays from a frame on.
type Term struct {
	// Epoch marks the term's packets.
	Epoch uint32
	// From is the term's first frame. The session must hold every row before it.
	From Frame
	// Local is this peer's slot, or Follower.
	Local int
	// Players is a bit set of the peers' own slots. A follower lists the one that feeds it.
	Players uint8
	// Companions has, for each of those, the further slots that its peer plays.
	Companions [MaxSlots]uint8
	// Lineup is set in a drop-in match.
	Lineup *Lineup
	// Kept are the players whose input from From on stands as it is known here.
	// That of the others is forgotten.
	Kept uint8
	// Joining are the players who come in while the others have gone on predicting. They press
	// nothing for the first half of a window. Since everyone knows that, nobody stalls for their
	// first packet.
	Joining uint8
	// Still is set if no frame will be played in the term.
	Still bool
}

func (t Term) has(slot int) bool { return t.Players>>(slot&7)&1 != 0 }

// remote reports whether another peer plays the slot.
func (t Term) remote(slot int) bool { return slot != t.Local && t.has(slot) }

var errGap = errors.New("the inputs do not continue those held")

// Hold stops confirmation until the next Begin, so that the players can agree on
// where a term ends. Prediction goes on. The next term must not start before Known.
func (s *Session) Hold() {
	s.hold = s.complete()
	// The rows are about to be shared, even those not yet simulated.
	for f := s.self; f < s.hold; f++ {
		s.predictRow(f)
	}
}

// Known counts the frames whose input is final.
func (s *Session) Known() Frame { return s.complete() }

// Oldest returns the first frame whose row is still held.
func (s *Session) Oldest() Frame { return max(s.floor, s.other-History) }

// AppendRows appends the rows from first, which is at least Oldest, up to end,
// which is at most Known.
func (s *Session) AppendRows(buf []byte, first, end Frame) []byte {
	return s.lineups.between(first, end).append(s.shape.AppendRows(buf, first, end, s.row))
}

// Supply adds rows that another peer knows to be final, to a session that is held
// or follows. If the rows are of the session's own term, a cell that came from its
// player outranks them. Otherwise they replace all that is known of those frames.
func (s *Session) Supply(encoded []byte, ownTerm bool) error {
	rows, err := s.machine.ParseRows(encoded)
	if err != nil {
		return err
	}
	// No peer can know a frame for which this one has not sent its input.
	if local := s.term.Local; rows.First > s.complete() || ownTerm && local != Follower && rows.End > s.read[local] {
		return errGap
	}
	for f := s.complete(); f < rows.End; f++ {
		if f >= s.other+maxAhead {
			s.CatchUp(maxAhead / 2)
		}
		s.supplyRow(f, rows.At(f), ownTerm)
	}
	s.lineups = s.lineups.between(s.Oldest(), never)
	return nil
}

func (s *Session) supplyRow(f Frame, row Row, ownTerm bool) {
	if !ownTerm && !row.Lineup.equal(s.lineups.at(f)) {
		if s.lineups.set(f, row.Lineup); f < s.self {
			s.wrong = min(s.wrong, f)
		}
	}
	for slot := range s.shape.Slots {
		if !ownTerm || !s.plays(slot) || f >= s.read[slot] {
			s.overwrite(f, slot, s.shape.Cell(row.Cells, slot))
		}
		s.read[slot] = max(s.read[slot], f+1)
	}
	if s.hold != never {
		s.hold = f + 1
	}
}

// CatchUp simulates known frames at once, until at most lag are left.
func (s *Session) CatchUp(lag Frame) {
	s.Settle()
	for end := s.complete() - lag; s.self < end; {
		s.simulate()
		s.confirm()
	}
}

// KeepUp has a follower that has fallen far behind its rows catch up.
func (s *Session) KeepUp() {
	if lag := s.machine.Frames(followerLag); s.complete()-s.self > 3*lag {
		s.CatchUp(lag)
	}
}

// Begin starts a term. Known must be t.From, except in a new session.
func (s *Session) Begin(t Term) {
	s.hold, s.limit = t.From, never
	s.CatchUp(0)
	t.Kept &= s.term.Players & t.Players
	if s.term.Local == Follower || s.term.Still {
		t.Kept = 0
	}
	for slot, companions := range t.Companions {
		if companions != s.term.Companions[slot] {
			t.Kept &^= 1 << slot
		}
	}
	end := s.self
	s.hold, s.lineups = never, s.lineups.between(s.Oldest(), t.From)
	s.lineups.set(t.From, t.Lineup)
	s.enterTerm(t)
	s.sums.begin()
	s.rewind(t.From)
	if t.Local == Follower || t.Still {
		return
	}
	for slot := range s.shape.Slots {
		if t.Joining>>slot&1 != 0 {
			s.learnIdle(&s.parties[slot], t.From+s.window/2)
		}
	}
	if t.Kept>>t.Local&1 == 0 {
		end = s.read[t.Local]
		s.beginLocal(t.From, end)
	}
	s.simulateTo(end)
	s.confirm()
}

// enterTerm sets out who plays which slots, and forgets the input that is not kept.
func (s *Session) enterTerm(t Term) {
	var kept uint8
	s.term, s.played, s.remotes = t, 0, s.remotes[:0]
	for slot := range s.shape.Slots {
		s.peers[slot].begin(t.From, t.Kept>>slot&1 != 0)
		if !t.has(slot) {
			continue
		}
		slots := 1<<slot | t.Companions[slot]
		s.parties[slot], s.played = s.newParty(slot, t.Companions[slot]), s.played|slots
		if t.Kept>>slot&1 != 0 {
			kept |= slots
		}
		if slot != t.Local {
			s.remotes = append(s.remotes, slot)
		}
	}
	for slot := range s.shape.Slots {
		if kept>>slot&1 == 0 {
			s.read[slot] = t.From
		}
	}
}

// Limit stops the simulation at a frame, which must not be before Confirmed.
// Predictions past it are discarded.
func (s *Session) Limit(frame Frame) {
	s.Settle()
	s.limit = max(frame, s.other)
	if s.self > s.limit {
		s.rewind(s.limit)
	}
}

// StartAt makes the next frame due at the given time.
func (s *Session) StartAt(t time.Duration) { s.pace.next, s.pace.started = t, true }
