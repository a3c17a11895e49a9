package roster

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Roll is what the server has said of its referee, and the members' passes.
type Roll struct {
	refereed bool
	passes   map[proto.ID]proto.Pass
	// asked is the term for which it was last asked, on the socket that was opened at socket.
	asked  proto.Stamp
	socket time.Duration
}

// Update asks again, in each new round and on each new socket, and in a term with a player whom it lacks.
func (r *Roll) Update(server *Server, t proto.Stamp, players func(func(int, *Peer) bool)) {
	if !server.Online() || r.asked == t && r.socket == server.OnlineSince() {
		return
	}
	wanted := r.asked.Round != t.Round || r.asked == proto.Stamp{} || r.socket != server.OnlineSince()
	for _, p := range players {
		wanted = wanted || r.refereed && r.passes[p.ID].Key == nil
	}
	if r.asked, r.socket = t, server.OnlineSince(); wanted {
		server.Send(proto.Live{Roll: new(proto.Roll)})
	}
}

// Set takes the answer. It forgets only those who are long gone.
func (r *Roll) Set(roll *proto.Roll) {
	const most = 256
	if r.refereed = roll.Refereed; r.passes == nil || len(r.passes) > most {
		r.passes = map[proto.ID]proto.Pass{}
	}
	for _, pass := range roll.Passes {
		r.passes[pass.ID] = pass
	}
}

// Refereed reports whether the server has a referee for the game.
func (r *Roll) Refereed() bool { return r.refereed }

// Key returns a member's, or nil.
func (r *Roll) Key(id proto.ID) []byte { return r.passes[id].Key }

// Ticket returns a member's, or nil.
func (r *Roll) Ticket(id proto.ID) []byte { return r.passes[id].Ticket }
