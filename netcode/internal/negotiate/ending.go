package negotiate

import "slices"

// Match is what an Ending stops.
type Match interface {
	// Over reports whether a confirmed frame has ended the match.
	Over() bool
	// Stop stops simulating, and returns the number of frames confirmed.
	Stop() int32
	// RunTo simulates up to a frame, and returns the checksum there once the frame
	// is confirmed.
	RunTo(frames int32) (sum uint64, reached bool)
}

// Verdict is how far an Ending has come.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Agreed
	Disputed // the final checksums differ
)

// The three barriers of an Ending, in order.
var endingKinds = [...]Kind{KindReady, KindCount, KindFinal}

// Ending stops every player on one frame. It is three Ready barriers in a row. At
// the first, inputs still flow. The second carries each side's frame count, and
// those behind then simulate up to the largest. The third carries the checksum.
//
// The admin passes each barrier last, and so speaks for all of the other guests.
type Ending struct {
	match Match
	admin bool
	send  func(to int, m Message)
	links []endingLink

	// stage indexes endingKinds.
	stage   int
	stopped bool
	frames  int32
	sum     uint64
}

type endingLink struct {
	party    int
	barriers [len(endingKinds)]Ready
	sum      uint64
}

// NewEnding returns an Ending with the given parties: for the admin every guest,
// and for a guest the admin.
func NewEnding(match Match, admin bool, parties []int, send func(to int, m Message)) *Ending {
	e := &Ending{match: match, admin: admin, send: send}
	for _, party := range parties {
		e.links = append(e.links, endingLink{party: party})
	}
	return e
}

// Receive takes a message. Advance acts on it.
func (e *Ending) Receive(from int, m Message) error {
	i := slices.IndexFunc(e.links, func(l endingLink) bool { return l.party == from })
	stage := slices.Index(endingKinds[:], m.Kind)
	if i < 0 || stage < 0 || stage > 0 && e.links[i].barriers[stage-1] != BothReady {
		return unexpected(m.Kind, "Ending", e.stage)
	}
	switch m.Kind {
	case KindCount:
		e.frames = max(e.frames, m.Frames)
	case KindFinal:
		e.links[i].sum = m.Hash
	default:
	}
	return e.links[i].barriers[stage].Receive()
}

// Advance goes as far as the match and the messages so far allow.
func (e *Ending) Advance() Verdict {
	for ; e.stage < len(endingKinds); e.stage++ {
		if !e.prepare() {
			return Undecided
		}
		heard := !slices.ContainsFunc(e.links, func(l endingLink) bool { return !l.barriers[e.stage].Heard() })
		for i := range e.links {
			if l := &e.links[i]; (heard || !e.admin) && l.barriers[e.stage].Local() {
				e.send(l.party, Message{Kind: endingKinds[e.stage], Frames: e.frames, Hash: e.sum})
			}
		}
		if !heard {
			return Undecided
		}
	}
	if slices.ContainsFunc(e.links, func(l endingLink) bool { return l.sum != e.sum }) {
		return Disputed
	}
	return Agreed
}

// prepare reports whether this side is at the current barrier.
func (e *Ending) prepare() (ready bool) {
	switch endingKinds[e.stage] {
	case KindReady:
		return e.match.Over()
	case KindCount:
		if !e.stopped {
			e.frames, e.stopped = max(e.frames, e.match.Stop()), true
		}
		return true
	default:
		if ready = e.sum != 0; !ready {
			e.sum, ready = e.match.RunTo(e.frames)
		}
		return ready
	}
}

// Awaited returns the parties that have yet to reach the current barrier.
func (e *Ending) Awaited() (parties []int) {
	for _, l := range e.links {
		if e.stage < len(endingKinds) && !l.barriers[e.stage].Heard() {
			parties = append(parties, l.party)
		}
	}
	return parties
}
