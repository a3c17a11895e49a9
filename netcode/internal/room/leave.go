package room

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/view"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// lingerTime bounds each of the two waits of a graceful leave.
const lingerTime = time.Second

// reportTime bounds the wait for the server, which may be taking a recording.
const reportTime = 2500 * time.Millisecond

// departure is a graceful leave. The member first plays on until the others hold its
// input for every frame that it has confirmed, and then says goodbye.
type departure struct {
	leaving, saidBye, done bool
	deadline               time.Duration
	owed                   wire.Frame
	// idle is set if the player did not ask for it, but kept strangers waiting.
	idle bool
}

// Leave starts to leave the room for good. Keep calling Tick until Done.
func (r *Room) Leave(now time.Duration) {
	joined := r.roster.SetTime(now)
	if r.departure.leaving {
		return
	}
	r.departure = departure{leaving: true, done: !joined, deadline: r.roster.Now() + lingerTime}
	if r.members.Withdraw(); r.matches.InStep() {
		r.departure.owed = r.matches.Latest().Confirmed()
	}
	if joined {
		r.react()
	}
}

// Done reports whether the member has left.
func (r *Room) Done() bool { return r.departure.done }

func (r *Room) depart() {
	d, now := &r.departure, r.roster.Now()
	if !d.leaving || d.done {
		return
	}
	if !d.saidBye {
		owesInput := r.me.Seated() && r.simulating() && r.matches.Latest().Delivered() < d.owed
		if owesInput && now < d.deadline {
			return
		}
		d.saidBye, d.deadline = true, now+lingerTime
		r.witness.Leave()
		r.members.SayBye()
	}
	unheard := func(p *roster.Peer) bool { return p.Link.Backlog(link.Control) > 0 && r.roster.Heard(p) }
	r.witness.Deliver()
	reporting := r.roster.Server.Online() && r.witness.Undelivered() > 0 && now < d.deadline-lingerTime+reportTime
	if d.done = !reporting && (now >= d.deadline || !slices.ContainsFunc(r.roster.Others(), unheard)); d.done {
		r.roster.Server.Send(proto.Live{Leave: true})
	}
	if d.done && d.idle {
		r.fail(view.Idle, nil)
	}
}
