package referee

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/evidence"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// slackIntervals is how many vouchers a player may fail to bring, as they drop out or a line loses them.
const slackIntervals = 5

// audit holds a recording's rows against its vouchers.
type audit struct {
	machine *rollback.Machine
	by      proto.ID
	slack   wire.Frame

	// These have the vouchers that are signed: all of them, and by the frames at which they start, end, and name a state.
	signed                   []evidence.Voucher
	starting, ending, states map[wire.Frame][]*evidence.Voucher
	chains                   map[evidence.Stint]*evidence.Chain
	lastOf                   map[evidence.Stint]wire.Frame
	whole                    *evidence.Chain

	// open has, for each frame, the slots that have input there for which nobody has vouched.
	open    []uint8
	vouched map[proto.ID]int
	// players has who has last vouched for each slot.
	players [rollback.MaxSlots]proto.ID
	astray  []proto.ID
}

func newAudit(m *rollback.Machine, h *docket.Hearing, match evidence.Match, vouchers []evidence.Voucher) *audit {
	byFrame := func() map[wire.Frame][]*evidence.Voucher { return map[wire.Frame][]*evidence.Voucher{} }
	a := &audit{
		machine: m, by: h.By, slack: slackIntervals * evidence.Interval(m.TickRate), starting: byFrame(), ending: byFrame(), states: byFrame(),
		chains: map[evidence.Stint]*evidence.Chain{}, lastOf: map[evidence.Stint]wire.Frame{}, whole: evidence.NewChain(evidence.AllSlots), vouched: map[proto.ID]int{},
	}
	a.signed = slices.DeleteFunc(vouchers, func(v evidence.Voucher) bool { return v.From < 0 || v.To <= v.From || !match.IsSigned(v, h.Keys[v.By]) })
	for i := range a.signed {
		v := &a.signed[i]
		a.starting[v.From], a.ending[v.To], a.lastOf[v.Stint] = append(a.starting[v.From], v), append(a.ending[v.To], v), max(a.lastOf[v.Stint], v.To)
		if v.State != nil {
			a.states[v.State.Frame] = append(a.states[v.State.Frame], v)
		}
	}
	return a
}

// take takes a frame's row, and any world that it leads to. The row counts unless the match was over.
func (a *audit) take(f wire.Frame, row rollback.Row, counts bool, after *rollback.World) {
	for _, v := range a.starting[f] {
		a.chains[v.Stint] = evidence.NewChain(v.Slots)
	}
	for _, chain := range a.chains {
		chain.Add(a.machine, row)
	}
	if counts {
		a.open = append(a.open, a.machine.Present(row))
	}
	for _, v := range a.ending[f+1] {
		if chain := a.chains[v.Stint]; chain != nil && bytes.Equal(chain.Digest(), v.Inputs) {
			a.accept(v)
		}
		if a.lastOf[v.Stint] == v.To {
			delete(a.chains, v.Stint)
		}
	}
	if len(a.states) == 0 || after == nil {
		return
	}
	a.whole.Add(a.machine, row)
	for _, v := range a.states[f+1] {
		if v.By != a.by && bytes.Equal(v.State.Rows, a.whole.Digest()) && v.State.Sum != rollback.Sum(after.Append(nil)) {
			a.astray = append(a.astray, v.By)
		}
	}
}

func (a *audit) accept(v *evidence.Voucher) {
	for f := int(v.From); f < min(int(v.To), len(a.open)); f++ {
		a.open[f] &^= v.Slots
	}
	for slot := range a.players {
		if v.Slots>>slot&1 != 0 {
			a.players[slot] = v.By
		}
	}
	a.vouched[v.By] = max(a.vouched[v.By], int(v.To))
}

// check refuses input for which nobody has vouched, if there is more than the slack in a row.
func (a *audit) check() error {
	for slot := range a.machine.Slots {
		run := wire.Frame(0)
		for f, slots := range a.open {
			if run++; slots>>slot&1 == 0 {
				run = 0
			} else if run > a.slack {
				return fmt.Errorf("nobody has vouched for the input of slot %d before frame %d", slot, f)
			}
		}
	}
	return nil
}

// hasPlayed reports whether a member was the last in a slot, which is taken or else never was. In a drop-in
// match, someone who has only just come may not have vouched yet.
func (a *audit) hasPlayed(slot, member int, taken bool) bool {
	unvouched := a.machine.DropIn && a.vouched[proto.ID(member)] == 0
	return (member != 0) == taken && (int(a.players[slot]) == member || unvouched)
}

func (a *audit) finding(misled bool) docket.Finding {
	const maxSigned = 256
	f := docket.Finding{Vouched: a.vouched, Slack: int(a.slack)}
	if misled {
		f.Forgers = slices.Compact(slices.Sorted(slices.Values(a.astray)))
	}
	others := slices.DeleteFunc(slices.Clone(a.signed), func(v evidence.Voucher) bool { return v.By == a.by })
	for _, v := range others[max(0, len(others)-maxSigned):] {
		f.Signed = append(f.Signed, docket.Signature{By: v.By, Term: v.Term, To: int(v.To), Inputs: hex.EncodeToString(v.Inputs)})
	}
	return f
}
