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
	// Coarse is set for a follower whose rows come a checkpoint at a time.
	Coarse bool
}

// lag returns how many known frames a follower keeps in hand.
func (in *Inputs) lag() Frame {
	lag := in.machine.Frames(followerLag)
	if in.term.Coarse {
		lag += CheckpointFrames
	}
	return lag
}

func (t Term) has(slot int) bool { return t.Players>>(slot&7)&1 != 0 }

// remote reports whether another peer plays the slot.
func (t Term) remote(slot int) bool { return slot != t.Local && t.has(slot) }

var errGap = errors.New("the inputs do not continue those held")

// Supply adds rows that another peer knows to be final, to a session that is held
// or follows. If the rows are of the session's own term, a cell that came from its
// player outranks them. Otherwise they replace all that is known of those frames.
func (s *Session) Supply(encoded []byte, ownTerm bool) error {
	rows, err := s.machine.ParseRows(encoded)
	if err != nil {
		return err
	}
	// No peer can know a frame for which this one has not sent its input.
	if local := s.Inputs.term.Local; rows.First > s.Inputs.Known() || ownTerm && local != Follower && rows.End > s.Inputs.read[local] {
		return errGap
	}
	for f := s.Inputs.Known(); f < rows.End; f++ {
		if f >= s.other+maxAhead {
			s.CatchUp(maxAhead / 2)
		}
		s.Inputs.supplyRow(f, rows.At(f), ownTerm)
	}
	return nil
}

// CatchUp simulates known frames at once, until at most lag are left.
func (s *Session) CatchUp(lag Frame) {
	s.Settle()
	for end := s.Inputs.Known() - lag; s.self < end; {
		s.simulate()
		s.confirm()
	}
}

// KeepUp has a follower that has fallen far behind its rows catch up.
func (s *Session) KeepUp() {
	if lag := s.Inputs.lag(); s.Inputs.Known()-s.self > 3*lag {
		s.CatchUp(lag)
	}
}

// Begin starts a term. Known must be t.From, except in a new session.
func (s *Session) Begin(t Term) {
	s.Inputs.holdAt(t.From)
	s.limit = never
	s.CatchUp(0)
	t.Kept = s.Inputs.keepable(t)
	end := s.self
	s.Inputs.enterTerm(t)
	s.Peers.begin(t)
	s.Sums.begin()
	s.rewind(t.From)
	if t.Local == Follower || t.Still {
		return
	}
	for slot := range s.Inputs.shape.Slots {
		if t.Joining>>slot&1 != 0 {
			s.Inputs.learnIdle(&s.Inputs.parties[slot], t.From+s.window/2)
		}
	}
	if t.Kept>>t.Local&1 == 0 {
		end = s.Inputs.read[t.Local]
		s.Local.begin(t.From, end)
	}
	s.simulateTo(end, false)
	s.confirm()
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
