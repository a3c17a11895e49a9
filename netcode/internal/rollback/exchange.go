package rollback

import (
	"slices"
	"time"
)

// Exchange sends the local input to the other peers, takes theirs, and measures each link.
type Exchange struct {
	inputs *Inputs
	local  *Local
	sums   *Checksums
	pace   *pace
	*limits
	parcels Parcels

	peers [MaxSlots]peer
	// stirred is the frame in which the local input last changed, or an extra came.
	stirred Frame
	// These are scratch space.
	packet, cells, body []byte
	runs                []run
	carried             extras
	// wideUntil is when the local input will no longer count as wide.
	wideUntil time.Duration
}

func (x *Exchange) begin(t Term) {
	for slot := range x.inputs.shape.Slots {
		x.peers[slot].begin(t.From, t.Kept>>slot&1 != 0)
	}
}

// tick ages what the peers are owed.
func (x *Exchange) tick() {
	for _, slot := range x.inputs.remotes {
		x.peers[slot].age()
	}
}

// change owes every peer a change of the local input.
func (x *Exchange) change(urgent bool) {
	x.stirred = x.inputs.at.self
	for _, slot := range x.inputs.remotes {
		x.peers[slot].change(urgent)
	}
}

// slowest returns how long input takes on the worst link, once all have been measured.
func (x *Exchange) slowest() (oneWay time.Duration, known bool) {
	for _, slot := range x.inputs.remotes {
		p := &x.peers[slot]
		if p.rttSamples == 0 {
			return 0, false
		}
		oneWay = max(oneWay, p.rtt/2+p.jitter+time.Duration(p.held*float32(x.pace.tick)))
	}
	return oneWay, true
}

// position is this peer's place in time, in frames. Counting half of the input
// delay in makes level peers predict equally deep, even if their delays differ.
func (x *Exchange) position(now time.Duration) float64 {
	return float64(x.inputs.at.self) + float64(x.local.delay)/2 + clamp(x.pace.frames(now-x.pace.next), -2, float64(x.window))
}

// lead returns how many frames this session is ahead of where it should be: its mean lead
// over the others. That leaves out any who are far behind most, so that they slow nobody.
func (x *Exchange) lead(now time.Duration) float64 {
	if x.inputs.term.Local == Follower {
		// Rows come in batches, so the lag swings. React to a quarter of it.
		return float64(x.inputs.lag()-(x.inputs.Known()-x.inputs.at.self)) / 4
	}
	leads, most := make([]float64, 0, MaxSlots), 0.0
	for _, slot := range x.inputs.remotes {
		if p := &x.peers[slot]; p.leadSamples > 0 && now-p.heard < leadExpiry {
			if leads = append(leads, p.lead); p.lead > most {
				most = p.lead
			}
		}
	}
	if far := laggardLead * x.pace.finer; most > far && len(leads) > 1 {
		all := append(make([]float64, 1, MaxSlots), leads...) // The first is its lead over itself.
		slices.Sort(all)
		leads = slices.DeleteFunc(leads, func(lead float64) bool { return lead > all[len(all)/2]+far })
	}
	var sum float64
	for _, lead := range leads {
		sum += lead
	}
	return sum / float64(max(len(leads), 1))
}
