package match

import (
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// repairTime is how long a repair or a step of a resync may take, besides the
	// time to move a state at slowBytesPerSecond.
	repairTime         = 5 * time.Second
	slowBytesPerSecond = 32 << 10
	// relapseTime is how soon a second desync of one player calls for a resync.
	relapseTime = 10 * time.Second
	// comparedSums is how many checksums go with a state, to find where a desync began.
	comparedSums = 120
)

// repair mends a desync while the match goes on:
//
//  1. The admin sees a checksum that differs from its own, and calls a recheck.
//  2. Every player, the admin too, simulates again from the last state that all
//     agreed on, and votes with its checksum.
//  3. If they still differ, one of the majority sends its state to the odd ones.
type repair struct {
	match *Match
	// recheck is the frame to vote on, once it is confirmed here.
	recheck *wire.Frame
	// donor has the slot that is to send this player its state. donated is that state,
	// while it waits for its frame to be confirmed, or for word of the donor.
	donor   *int
	donated *donated

	// poll is the admin's recheck in progress. through is the last frame whose
	// checksums may date from before a repair.
	poll    *poll
	through wire.Frame
	// repairedAt has when each slot was last repaired, or 0.
	repairedAt [rollback.MaxSlots]time.Duration
}

type donated struct {
	message.StateBody
	from   int
	packed []byte
}

// transferTime returns how long to allow for a step that moves the match's state.
func (m *Match) transferTime() time.Duration {
	return repairTime + time.Duration(len(m.session.Sums.Base().Data))*time.Second/slowBytesPerSecond
}

func (r *repair) run() {
	m := r.match
	if r.recheck != nil && m.Confirmed() >= *r.recheck {
		r.vote(*r.recheck)
		r.recheck = nil
	}
	if d := r.donated; d != nil && r.isDonor(d.from) && m.Confirmed() >= d.Frame {
		r.donated, r.donor = nil, nil
		r.load(d)
	}
	mismatch, found := m.session.Sums.TakeMismatch()
	if !m.me.IsAdmin() || m.me.Term().Mode != term.Playing || m.members.ChangingMode() {
		return
	}
	switch {
	case r.poll == nil && found && mismatch.Frame > r.through:
		m.roster.Trace.Addf("repair: slot %d differs at frame %d", mismatch.Slot, mismatch.Frame)
		r.openPoll(mismatch.Frame)
	case r.poll != nil && r.pollDone():
		r.conclude(r.poll)
		r.poll = nil
	}
}

func (r *repair) isDonor(slot int) bool { return r.donor != nil && *r.donor == slot }

func (r *repair) openPoll(frame wire.Frame) {
	m := r.match
	r.poll = &poll{frame: frame, voting: m.me.Term().Present(), deadline: m.roster.Now() + m.transferTime()}
	m.me.Broadcast(message.Recheck, frame)
}

func (r *repair) onRecheck(_ membership.Incoming, frame *wire.Frame) error {
	if r.recheck = frame; r.match.me.Term().Mode != term.Resyncing {
		r.match.history.desyncs++
	}
	return nil
}

func (r *repair) vote(frame wire.Frame) {
	m, s := r.match, r.match.session
	s.Settle()
	change, err := s.Resimulate()
	v := message.VoteBody{
		Frame: frame, Sum: s.Sums.SumAt(frame), Mended: change.Frame != 0 || len(change.Fields) > 0, Lost: err != nil, Confirmed: s.Confirmed(),
	}
	if frame == s.Confirmed() {
		v.Sum = s.Sums.ConfirmedSum()
	}
	m.roster.Trace.Addf("repair: voted %s for frame %d (mended %t, base damaged %t)", rollback.FormatSum(v.Sum), frame, v.Mended, v.Lost)
	if m.me.Send(m.me.Admin(), message.Vote, v, nil); v.Mended {
		m.publishFinding(change, "simulating again")
	}
}

func (r *repair) onVote(in membership.Incoming, v *message.VoteBody) error {
	if p := r.poll; p != nil && p.frame == v.Frame && p.voting.Has(in.Slot) {
		p.votes[in.Slot] = *v
		if p.voting.Remove(in.Slot); v.Mended {
			p.damaged.Add(in.Slot)
		}
		if v.Mended || v.Lost {
			p.faulty.Add(in.Slot)
		}
		r.discountThrough(v.Confirmed)
	}
	return nil
}

// discountThrough ignores mismatches up to a frame that a player says it has confirmed.
func (r *repair) discountThrough(frame wire.Frame) {
	r.through = max(r.through, min(frame, r.match.session.Inputs.Reach()))
}

// pollDone tallies the votes once all are in, and reports whether the poll is over.
func (r *repair) pollDone() bool {
	p, me := r.poll, r.match.me
	if p.voting == 0 && !p.tallied {
		donor, odd := p.tally(me.Term().Present(), me.Slot())
		if 2*odd.Count() < me.Term().Present().Count() {
			p.faulty |= odd
		}
		if me.Term().Mode == term.Resyncing { // The others are about to load the admin's state.
			odd &= term.Only(me.Slot())
		}
		p.tallied, p.donor, p.loading, p.damaged = true, donor, odd, p.damaged|odd
		if odd != 0 {
			me.Broadcast(message.Donate, message.DonateBody{From: donor, To: odd})
		}
	}
	return p.complete() || r.match.roster.Now() > p.deadline
}

func (r *repair) onDonate(_ membership.Incoming, d *message.DonateBody) error {
	m := r.match
	m.roster.Trace.Addf("repair: slot %d donates its state to slots %08b", d.From, d.To)
	if d.To.Has(m.me.Slot()) {
		r.donor = &d.From
	}
	if d.From != m.me.Slot() {
		return nil
	}
	saved := m.soundState()
	body := message.StateBody{Frame: saved.Frame}
	for f := saved.Frame - comparedSums + 1; f <= saved.Frame; f++ {
		body.Sums = append(body.Sums, m.session.Sums.SumAt(f))
	}
	encoded := message.Encode(message.State, m.me.Term().Stamp, body, wire.Pack(saved.Data))
	for slot, p := range m.me.Players {
		if d.To.Has(slot) {
			m.roster.Post(p, encoded)
		}
	}
	return nil
}

// undoDamage simulates again from the last agreed state. If that is damaged too, only a vote can help.
func (m *Match) undoDamage() {
	m.session.Settle()
	_, _ = m.session.Resimulate()
}

// soundState returns the confirmed state, without any damage since this player voted.
func (m *Match) soundState() rollback.Saved {
	m.undoDamage()
	return m.session.Save()
}

// onState keeps a peer's state. It is loaded only if the admin names that peer as donor.
func (r *repair) onState(in membership.Incoming, body *message.StateBody) error {
	if r.donor == nil || r.isDonor(in.Slot) {
		r.donated = &donated{*body, in.Slot, in.Blob}
	}
	return nil
}

func (r *repair) load(d *donated) {
	m, first := r.match, r.firstDifference(d)
	var change rollback.Change
	data, err := wire.Unpack(d.packed, rollback.MaxWorldBytes)
	if err == nil {
		change, err = m.load(rollback.Saved{Frame: d.Frame, Data: data})
	}
	m.roster.Trace.Addf("repair: the state of frame %d came (loaded %t)", d.Frame, err == nil)
	reply := message.LoadedBody{Confirmed: m.Confirmed()}
	if err != nil {
		reply.Error = err.Error()
		m.roster.Notices.AddError(notice.DonorCopyRefused, err)
	} else {
		change.Frame = first
		m.publishFinding(change, "loading the majority's state")
	}
	m.me.Send(m.me.Admin(), message.Loaded, reply, nil)
}

// firstDifference returns the first frame for which the donor has another checksum, or 0.
func (r *repair) firstDifference(d *donated) wire.Frame {
	for i, theirs := range d.Sums {
		f := d.Frame - wire.Frame(len(d.Sums)-1-i)
		if mine := r.match.session.Sums.SumAt(f); min(mine, theirs) != 0 && mine != theirs && f != 0 {
			return f
		}
	}
	return 0
}

func (r *repair) onLoaded(in membership.Incoming, l *message.LoadedBody) error {
	if p := r.poll; p != nil && p.loading.Has(in.Slot) {
		p.loading.Remove(in.Slot)
		p.refused = p.refused || l.Error != ""
		r.discountThrough(l.Confirmed)
	}
	return nil
}

// conclude calls a resync if the repair failed, was needed again too soon, or will be.
func (r *repair) conclude(p *poll) {
	m := r.match
	if reason, found := m.buildsExplain(p); found {
		m.callResync(*m.info, reason, 0)
		return
	}
	if !p.complete() || p.refused {
		m.callResync(*m.info, term.Reason{Code: term.RepairFailed}, p.faulty)
		return
	}
	m.roster.Trace.Addf("repair: done, for slots %08b", p.damaged)
	for slot, player := range m.me.Players {
		if !p.damaged.Has(slot) {
			continue
		}
		if last := r.repairedAt[slot]; last != 0 && m.roster.Since(last) < relapseTime {
			m.callResync(*m.info, term.Reason{Code: term.Relapsed, Name: m.me.NameOf(player.ID)}, p.faulty)
		}
		r.repairedAt[slot] = m.roster.Now()
	}
}

// forgive has the admin start every player with a clean record.
func (r *repair) forgive() { clear(r.repairedAt[:]) }
