package rooms

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/operator"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Operation is what an operator does to a room, on whichever node has it.
type Operation struct {
	Do     proto.Verb
	Room   string
	Member proto.ID
	// By is the operator's name. Spared is their session, which a ban does not end if it is on this node.
	By     string
	Spared uint64 `json:"-"`
}

// Operate carries one out.
func (g *Registry) Operate(op Operation) error {
	r := g.find(op.Room)
	switch {
	case r == nil:
		return refuse.ErrGone
	case op.Do == proto.CloseRoom:
		g.remove(r, always)
		g.env.Monitor.Info("operator closed a room", "operator", op.By, "room", r.id)
		return r.awaitSaved()
	case op.Do == proto.Ban:
		return r.ban(op)
	case !r.kick(op.Member, refuse.ErrKickedOut):
		return refuse.ErrGone
	}
	g.env.Monitor.Info("operator kicked a player", "operator", op.By, "room", r.id, "member", op.Member)
	return nil
}

func (r *room) ban(op Operation) error {
	target := r.online(op.Member)
	if target == nil {
		return refuse.ErrGone
	}
	ban := store.Ban{Subject: target.subject, Name: target.user.Name, Created: time.Now()}
	if err := r.env.Store.AddBan(ban, target.user.AccountID); err != nil {
		return err
	}
	r.env.Monitor.Info("operator banned a player", "operator", op.By, "subject", ban.Subject)
	// Guests who merely share the address may finish their game.
	if r.kick(op.Member, refuse.ErrBanned); target.user.Account {
		r.env.Banned(target.user.AccountID, op.Spared)
	}
	return nil
}

// Describe returns every room, for operators.
func (g *Registry) Describe() (rooms []operator.Room) {
	for _, room := range g.every() {
		rooms = append(rooms, room.describe())
	}
	return rooms
}
