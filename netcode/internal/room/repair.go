package room

import (
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Quiet repair runs while the match goes on:
//
//  1. The admin sees a checksum that differs from its own, and calls a recheck.
//  2. Every player, the admin too, simulates again from the last state that all
//     agreed on, and votes with its checksum.
//  3. If they still differ, one of the majority sends its state to the odd ones.

const (
	// repairTime is how long a repair or a step of a resync may take, besides the
	// time to move a state at slowBytesPerSecond.
	repairTime         = 5 * time.Second
	slowBytesPerSecond = 128 << 10
	// relapseTime is how soon a second desync of one player calls for a resync.
	relapseTime = 10 * time.Second
	// comparedSums is how many checksums go with a state, to find where a desync began.
	comparedSums = 120
)

type repair struct {
	// recheck is the frame to vote on, once it is confirmed here.
	recheck *wire.Frame
	// donor is the slot that is to send this player its state, plus one. gift is that
	// state, while it waits for its frame to be confirmed, or for word of the donor.
	donor int
	gift  *gift

	// poll is the admin's recheck in progress. through is the last frame whose
	// checksums may date from before a repair.
	poll    *poll
	through wire.Frame
	// culprits has when each slot was last repaired, or 0.
	culprits [rollback.MaxSlots]time.Duration
}

type poll struct {
	frame    wire.Frame
	deadline time.Duration
	votes    [rollback.MaxSlots]vote
	// voting and loading are the slots still to be heard from, and damaged those found so.
	voting, loading, damaged uint8
	tallied                  bool
	failure                  string
}

type vote struct {
	Frame wire.Frame `json:"frame"`
	// Sum is 0 if the voter has none for that frame.
	Sum uint64 `json:"sum"`
	// Mended is set if simulating again changed the state, and Lost if that could not
	// be done.
	Mended    bool       `json:"mended"`
	Lost      bool       `json:"lost"`
	Confirmed wire.Frame `json:"confirmed"`
}

type donation struct {
	From int   `json:"from"`
	To   uint8 `json:"to"`
}

type gift struct {
	Frame wire.Frame `json:"frame"`
	// Sums are the donor's checksums for the frames up to Frame.
	Sums   []uint64 `json:"sums"`
	from   int
	packed []byte
}

type loaded struct {
	Confirmed wire.Frame `json:"confirmed"`
	Error     string     `json:"error,omitempty"`
}

// transferTime returns how long to allow for a step that moves the match's state.
func (c *core) transferTime() time.Duration {
	return repairTime + time.Duration(len(c.match.session.Base().Data))*time.Second/slowBytesPerSecond
}

func (c *core) runRepair() {
	m, r := c.match, &c.match.repair
	if r.recheck != nil && m.session.Confirmed() >= *r.recheck {
		c.vote(*r.recheck)
		r.recheck = nil
	}
	if g := r.gift; g != nil && r.donor == g.from+1 && m.session.Confirmed() >= g.Frame {
		r.gift, r.donor = nil, 0
		c.accept(g)
	}
	mismatch, found := m.session.TakeMismatch()
	if !c.isAdmin() || c.term.Mode != playing || c.election.wish != nil {
		return
	}
	switch {
	case r.poll == nil && found && mismatch.Frame > r.through:
		c.openPoll(mismatch.Frame)
	case r.poll != nil && c.pollDone():
		c.concludeRepair(r.poll)
		r.poll = nil
	}
}

func (c *core) openPoll(frame wire.Frame) {
	c.match.repair.poll = &poll{frame: frame, voting: c.term.presence(), deadline: c.now + c.transferTime()}
	c.broadcast(kindRecheck, frame)
}

func (c *core) onRecheck(_ incoming, frame *wire.Frame) error {
	c.match.repair.recheck = frame
	if c.term.Mode != resyncing {
		c.match.desyncs++
	}
	return nil
}

func (c *core) vote(frame wire.Frame) {
	s := c.match.session
	s.Settle()
	change, err := s.Resimulate()
	v := vote{Frame: frame, Sum: s.SumAt(frame), Mended: change.Frame != 0 || len(change.Fields) > 0, Lost: err != nil, Confirmed: s.Confirmed()}
	if frame == s.Confirmed() {
		v.Sum = s.ConfirmedSum()
	}
	c.send(c.admin(), kindVote, v, nil)
	if v.Mended {
		c.publishFinding(change, "simulating again")
	}
}

func (c *core) onVote(in incoming, v *vote) error {
	r := &c.match.repair
	if p := r.poll; p != nil && p.frame == v.Frame && p.voting>>in.slot&1 != 0 {
		p.votes[in.slot], p.voting = *v, p.voting&^(1<<in.slot)
		if v.Mended {
			p.damaged |= 1 << in.slot
		}
		c.discountThrough(v.Confirmed)
	}
	return nil
}

// discountThrough ignores mismatches up to a frame that a player says it has confirmed.
func (c *core) discountThrough(frame wire.Frame) {
	r := &c.match.repair
	r.through = max(r.through, min(frame, c.match.session.Frame()+rollback.MaxWindow))
}

// pollDone tallies the votes once all are in, and reports whether the poll is over.
func (c *core) pollDone() bool {
	p := c.match.repair.poll
	if p.voting == 0 && !p.tallied {
		donor, odd := p.tally(c.term.presence(), c.slot())
		if c.term.Mode == resyncing { // The others are about to load the admin's state.
			odd &= 1 << c.slot()
		}
		p.tallied, p.loading, p.damaged = true, odd, p.damaged|odd
		if odd != 0 {
			c.broadcast(kindDonate, donation{From: donor, To: odd})
		}
	}
	return p.voting|p.loading == 0 || c.now > p.deadline
}

// tally returns a slot of the majority, and the slots that differ from it. A tie goes
// against players whose last agreed state is damaged, and then to the admin.
func (p *poll) tally(players uint8, admin int) (donor int, odd uint8) {
	weight := func(slot int) (n int) {
		for other, v := range p.votes {
			if players>>other&1 != 0 && v.Sum != 0 && v.Sum == p.votes[slot].Sum {
				if n += rollback.MaxSlots; !v.Lost {
					n++
				}
			}
		}
		return n
	}
	donor = admin
	for slot := range p.votes {
		if weight(slot) > weight(donor) {
			donor = slot
		}
	}
	for slot, v := range p.votes {
		if v.Sum != 0 && v.Sum != p.votes[donor].Sum {
			odd |= 1 << slot
		}
	}
	return donor, odd
}

func (c *core) onDonate(_ incoming, d *donation) error {
	s := c.match.session
	if d.To>>c.slot()&1 != 0 {
		c.match.repair.donor = d.From + 1
	}
	if d.From != c.slot() {
		return nil
	}
	saved := s.Save()
	g := gift{Frame: saved.Frame}
	for f := saved.Frame - comparedSums + 1; f <= saved.Frame; f++ {
		g.Sums = append(g.Sums, s.SumAt(f))
	}
	message := encodeMessage(kindState, c.term.Stamp, g, wire.Pack(saved.Data))
	for slot, p := range c.players {
		if d.To>>slot&1 != 0 {
			c.post(p, message)
		}
	}
	return nil
}

// onState keeps a peer's state. It is loaded only if the admin names that peer as donor.
func (c *core) onState(in incoming, g *gift) error {
	if r := &c.match.repair; r.donor == 0 || r.donor == in.slot+1 {
		g.from, g.packed, r.gift = in.slot, in.blob, g
	}
	return nil
}

func (c *core) accept(g *gift) {
	s := c.match.session
	var first wire.Frame
	for i, theirs := range g.Sums {
		f := g.Frame - wire.Frame(len(g.Sums)-1-i)
		if mine := s.SumAt(f); first == 0 && mine != 0 && theirs != 0 && mine != theirs {
			first = f
		}
	}
	change, err := c.load(g.Frame, g.packed)
	reply := loaded{Confirmed: s.Confirmed()}
	if err != nil {
		reply.Error = err.Error()
		c.notify("Another player's copy of the match was refused: %v.", err)
	} else {
		change.Frame = first
		c.publishFinding(change, "loading the majority's state")
	}
	c.send(c.admin(), kindLoaded, reply, nil)
}

func (c *core) load(frame wire.Frame, packed []byte) (rollback.Change, error) {
	data, err := wire.Unpack(packed, rollback.MaxWorldBytes)
	if err != nil {
		return rollback.Change{}, err
	}
	return c.loadWorld(rollback.Saved{Frame: frame, Data: data})
}

func (c *core) loadWorld(saved rollback.Saved) (rollback.Change, error) {
	c.match.session.Settle()
	change, err := c.match.session.Load(saved)
	if err == nil {
		c.refeed()
	}
	return change, err
}

func (c *core) onLoaded(in incoming, l *loaded) error {
	if p := c.match.repair.poll; p != nil && p.loading>>in.slot&1 != 0 {
		p.loading &^= 1 << in.slot
		if l.Error != "" {
			p.failure = l.Error
		}
		c.discountThrough(l.Confirmed)
	}
	return nil
}

// concludeRepair calls a resync if the repair failed, or was needed again too soon.
func (c *core) concludeRepair(p *poll) {
	culprits := &c.match.repair.culprits
	if p.voting|p.loading != 0 || p.failure != "" {
		c.wishResync("A player's game fell out of step, and could not be repaired quietly.", true)
		return
	}
	for slot, player := range c.players {
		if p.damaged>>slot&1 == 0 {
			continue
		}
		if culprits[slot] != 0 && c.now-culprits[slot] < relapseTime {
			c.wishResync(c.nameOf(player.ID)+"'s game fell out of step twice.", true)
		}
		culprits[slot] = c.now
	}
}
