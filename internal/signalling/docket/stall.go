package docket

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// StallTime is how long a player who is in touch with the server has to answer an appeal.
const StallTime = 15 * time.Second

func (v *Voice) appeals() bool {
	return v.Said.Stand == proto.Playing && v.Showed && v.Said.Show.Appeals && v.Presence == Attends && len(v.Said.With) == 2
}

// stall ends a duel in which one player waits for the other's input. The server passes on what
// each shows it, so one who is behind can always go on. If they don't, they forfeit. If both say that they
// can't, one of them lies, and nothing tells which.
func (r *Record) stall(c Circumstances) (_ *Verdict, again time.Time) {
	for _, waiter := range r.Voices {
		for _, other := range r.Voices {
			inTerm := other.Said.Stand == proto.Playing && other.Said.Term == waiter.Said.Term && other.Presence == Attends
			if other == waiter || !waiter.appeals() || !inTerm || r.result(waiter) == nil {
				continue
			}
			since, claim := later(later(waiter.ShowSince, other.ShowSince), other.Since), Version{*r.result(waiter), []proto.ID{waiter.ID}}
			switch {
			case other.appeals() && c.Now.Before(since.Add(AnswerTime)):
				return nil, since.Add(AnswerTime)
			case other.appeals():
				claim.Result = undecided(claim.Result)
				return r.verdict(false, []Version{claim}, waiter), again
			case other.Showed && other.Said.Show.Sent >= waiter.Said.Show.Sent:
			case c.Now.Before(since.Add(StallTime)):
				return nil, since.Add(StallTime)
			default:
				return r.verdict(true, []Version{claim}, waiter), again
			}
		}
	}
	return nil, again
}
