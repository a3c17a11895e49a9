package membership

import "time"

const (
	// A player who was too slow must keep up for firstProof before it asks for its seat
	// again. Each relapse within relapseTime doubles that, up to longestProof, since each
	// costs the others a few stalls.
	firstProof   = 2 * time.Second
	longestProof = 32 * time.Second
	relapseTime  = time.Minute
	// A link that is silent for longer, or slower, would stall the match again.
	soundSilence = 700 * time.Millisecond
	soundRTT     = 800 * time.Millisecond
	// One hiccup costs a player no turn, and so it costs no proof. It lasts up to hiccupTime, after calmTime without any.
	hiccupTime = 800 * time.Millisecond
	calmTime   = 3 * time.Second
)

// recovery is the way back for a player that the others have gone on without, as too slow.
type recovery struct {
	// proof is for how long it must keep up. troubleAt is when it last did not, and
	// outAt when it was last out.
	proof, troubleAt, outAt time.Duration
	out                     bool
	// The links have last been unsound, on and off, from unsoundFrom to unsoundAt.
	unsoundFrom, unsoundAt time.Duration
}

// watch notes whether this member is out, and keeps up.
func (r *recovery) watch(me *Standing) {
	now, wasOut := me.roster.Now(), r.out
	if r.out = me.TooSlow(); !r.out {
		return
	}
	if !wasOut {
		if r.proof, r.troubleAt = min(2*r.proof, longestProof), now; r.proof == 0 || now-r.outAt > relapseTime {
			r.proof = firstProof
		}
	}
	r.outAt, r.troubleAt = now, max(r.troubleAt, me.roster.Health.StumbledAt())
	for _, p := range me.Players {
		if p == me.roster.Self || p.Link.Silence() <= soundSilence && p.Link.RTT() <= soundRTT {
			continue
		}
		if now-r.unsoundAt > calmTime {
			r.unsoundFrom = now
		}
		if r.unsoundAt = now; now-r.unsoundFrom > hiccupTime {
			r.troubleAt = now
		}
	}
}

// done reports whether it has kept up for long enough, or is needed whatever its pace.
func (r *recovery) done(me *Standing) bool {
	return !me.TooSlow() || me.term.TooFew() || r.out && me.roster.Since(r.troubleAt) >= r.proof && me.roster.Since(r.unsoundAt) >= firstProof
}
