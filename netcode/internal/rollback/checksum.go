package rollback

import (
	"fmt"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"
)

const (
	// CheckpointFrames is the distance between the checksums that peers compare.
	CheckpointFrames = 10
	// A world up to this size is hashed at every frame, so that a desync can be
	// traced to one frame rather than to one checkpoint.
	everyFrameBytes = 32 << 10

	milestoneFrames = 60
	milestones      = 32
	// claimsKept is how many checkpoints a peer may be ahead and still be checked.
	claimsKept = 16
)

// Journal hears of the history that the peers agree on. Its methods may call the
// session's Inputs.AppendRows.
type Journal interface {
	// Agreed says that every peer had this checksum after so many frames.
	Agreed(s *Session, frame Frame, sum uint64)
	// Loaded says that the world after so many frames was replaced.
	Loaded(s *Session, frame Frame, world []byte)
}

// Saved is an encoded world.
type Saved struct {
	Frame Frame
	Data  []byte
	sum   uint64
}

// Mismatch is a checkpoint at which a peer's checksum differs from this one's.
type Mismatch struct {
	Frame Frame
	Slot  int
}

// Checksums compares the confirmed worlds with the other peers', and keeps the last that all agreed on.
type Checksums struct {
	timeline *Timeline
	inputs   *Inputs
	agreed   func(base Saved)

	// ring is by frame, like the inputs. 0 stands for "not hashed".
	ring       [ringFrames]uint64
	milestones [milestones]struct {
		frame Frame
		sum   uint64
	}
	scratch []byte

	// base is the last world that all peers agreed on. candidate, if its Frame is
	// not 0, becomes the base once vouched has every peer.
	base, candidate Saved
	vouched         uint8

	// claims has peers' checksums for checkpoints not yet confirmed here.
	claims [MaxSlots][claimsKept]claim
	// compared is the latest checkpoint that each peer was checked at.
	compared [MaxSlots]Frame
	mismatch Mismatch
	// doubted is the latest frame whose world may be damaged. Damage can come and go between two comparisons.
	doubted Frame
}

type claim struct {
	frame Frame
	sum   uint32
}

func (c *Checksums) begin() {
	c.claims, c.compared = [MaxSlots][claimsKept]claim{}, [MaxSlots]Frame{}
	c.candidate.Frame, c.mismatch = 0, Mismatch{}
}

// hash leaves the world's encoding in scratch.
func (c *Checksums) hash(w *World) uint64 {
	c.scratch = w.Append(c.scratch[:0])
	return Sum(c.scratch)
}

// Sum returns the checksum of an encoded world. It is never 0.
func Sum(world []byte) uint64 { return max(xxhash.Sum64(world), 1) }

// FormatSum returns a checksum as people see it.
func FormatSum(sum uint64) string { return fmt.Sprintf("%016x", sum) }

// record stores the checksum of a confirmed world, and returns it.
func (c *Checksums) record(f Frame) (sum uint64) {
	if f%CheckpointFrames == 0 || len(c.scratch) <= everyFrameBytes {
		sum = c.hash(c.timeline.world(f))
	}
	c.ring[f%ringFrames] = sum
	if f%milestoneFrames == 0 {
		m := &c.milestones[f/milestoneFrames%milestones]
		m.frame, m.sum = f, sum
	}
	return sum
}

// checksum handles a frame that has just been confirmed.
func (c *Checksums) checksum(f Frame) {
	sum := c.record(f)
	if f%CheckpointFrames != 0 {
		return
	}
	// A follower that gets its rows in long batches hears of only some checkpoints.
	allClaim := !slices.ContainsFunc(c.inputs.remotes, func(slot int) bool { return c.claims[slot][f/CheckpointFrames%claimsKept].frame != f })
	if (c.candidate.Frame == 0 || allClaim) && c.timeline.world(f).Over != Crashed {
		c.candidate, c.vouched = Saved{f, append(c.candidate.Data[:0], c.scratch...), sum}, 0
	}
	for slot := range c.inputs.shape.Slots {
		if claim := c.claims[slot][f/CheckpointFrames%claimsKept]; claim.frame == f {
			c.compare(slot, claim)
		}
	}
	c.promote()
}

// Checkpoint returns the latest checksum for peers to compare.
func (c *Checksums) Checkpoint() (Frame, uint32) {
	f := c.timeline.other - c.timeline.other%CheckpointFrames
	if f < c.timeline.floor {
		return 0, 0
	}
	return f, uint32(c.ring[f%ringFrames])
}

// Witness takes what Checkpoint returned on the peer in a slot.
func (c *Checksums) Witness(slot int, frame Frame, sum uint32) {
	switch {
	case frame%CheckpointFrames != 0 || frame <= c.compared[slot] || sum == 0:
	case frame > c.timeline.other:
		c.claims[slot][frame/CheckpointFrames%claimsKept] = claim{frame, sum}
	default:
		c.compare(slot, claim{frame, sum})
		c.promote()
	}
}

func (c *Checksums) compare(slot int, theirs claim) {
	mine := c.SumAt(theirs.frame)
	if mine == 0 {
		return
	}
	c.compared[slot] = theirs.frame
	agrees := uint32(mine) == theirs.sum
	if !agrees {
		c.mismatch, c.doubted = Mismatch{theirs.frame, slot}, max(c.doubted, theirs.frame)
	}
	if !agrees && c.inputs.term.Local == Follower { // No repair will set them right.
		c.dropMilestones(never)
	}
	switch {
	case agrees && theirs.frame == c.candidate.Frame:
		c.vouched |= 1 << slot
	case theirs.frame >= c.candidate.Frame && c.vouched>>slot&1 == 0:
		c.candidate.Frame = 0 // this peer will never vouch for it
	}
}

func (c *Checksums) promote() {
	if c.candidate.Frame == 0 {
		return
	}
	for _, slot := range c.inputs.remotes {
		if c.vouched>>slot&1 == 0 {
			return
		}
	}
	if c.doubted > c.base.Frame {
		c.dropMilestones(c.candidate.Frame)
	}
	c.base, c.candidate = c.candidate, Saved{Data: c.base.Data}
	c.agreed(c.base)
}

// adoptBase takes the world at a frame as agreed.
func (c *Checksums) adoptBase(f Frame) {
	c.doubted = 0
	c.record(f)
	sum := c.hash(c.timeline.world(f))
	c.ring[f%ringFrames] = sum
	c.base, c.candidate.Frame = Saved{f, append(c.base.Data[:0], c.scratch...), sum}, 0
}

// disown forgets the checksums since the base, up to a frame whose world is replaced.
func (c *Checksums) disown(until Frame) {
	c.dropMilestones(never)
	for f := max(c.base.Frame+1, c.inputs.Oldest()); f < until; f++ {
		c.ring[f%ringFrames] = 0
	}
}

// dropMilestones forgets those between the base and a frame.
func (c *Checksums) dropMilestones(before Frame) {
	for i := range c.milestones {
		if m := &c.milestones[i]; m.frame > c.base.Frame && m.frame < before {
			m.sum = 0
		}
	}
}

// TakeMismatch returns the latest mismatch since the last call, if there is one.
func (c *Checksums) TakeMismatch() (Mismatch, bool) {
	m := c.mismatch
	c.mismatch = Mismatch{}
	return m, m.Frame != 0
}

// SumAt returns the checksum after so many frames, or 0 if it is not known.
func (c *Checksums) SumAt(f Frame) uint64 {
	if f < c.inputs.Oldest() || f > c.timeline.other {
		return 0
	}
	return c.ring[f%ringFrames]
}

// Had reports whether a world is known to be what this peer came to by itself.
func (c *Checksums) Had(saved Saved) bool {
	sum := Sum(saved.Data)
	return c.SumAt(saved.Frame) == sum || saved.Frame == c.timeline.other && c.ConfirmedSum() == sum
}

// ConfirmedSum returns the checksum of ConfirmedWorld.
func (c *Checksums) ConfirmedSum() uint64 { return c.hash(c.timeline.ConfirmedWorld()) }

// Milestones yields the checksums of the last 32 confirmed multiples of 60.
func (c *Checksums) Milestones() iter.Seq2[Frame, uint64] {
	return func(yield func(Frame, uint64) bool) {
		for _, m := range &c.milestones {
			if m.sum != 0 && m.frame > c.timeline.other-milestones*milestoneFrames && !yield(m.frame, m.sum) {
				return
			}
		}
	}
}

// Base returns the last world that all peers agreed on. Its data is valid until
// the next call that simulates or receives.
func (c *Checksums) Base() Saved { return c.base }
