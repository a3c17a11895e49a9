package signal

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// operation is what an operator does to a room, on whichever node has it.
type operation struct {
	Do     proto.Verb
	Room   string
	Member proto.ID
	// By is the operator's name.
	By string
}

func (c *client) operate(r request) error {
	s, op := c.server, operation{Do: r.Do, Member: r.Member, By: c.user.Load().Name}
	op.Room, _ = proto.ParseCode(r.Room)
	err := s.atOwner(op.Room, func() error { return s.operate(op, c) }, func(owner string) error {
		_, err := s.node.call(owner, call{Operate: &op})
		return err
	})
	if is(err, errNoRoom) {
		return errGone
	}
	return err
}

// operate spares the operator's own connection, if that is here.
func (s *Server) operate(op operation, own *client) error {
	r := s.rooms.find(op.Room)
	switch {
	case r == nil:
		return errGone
	case op.Do == proto.CloseRoom:
		s.rooms.remove(r, always)
		s.log.Info("operator closed a room", "operator", op.By, "room", r.id)
		return s.rooms.awaitSaved(r)
	case op.Do == proto.Ban:
		return s.ban(r, op, own)
	case !r.kick(op.Member, errKickedOut):
		return errGone
	}
	s.log.Info("operator kicked a player", "operator", op.By, "room", r.id, "member", op.Member)
	return nil
}

func (s *Server) ban(r *room, op operation, own *client) error {
	target := r.online(op.Member)
	if target == nil {
		return errGone
	}
	ban := store.Ban{Subject: target.subject, Name: target.user.Name, Created: time.Now()}
	if err := s.store.AddBan(ban, target.user.AccountID); err != nil {
		return err
	}
	s.log.Info("operator banned a player", "operator", op.By, "subject", ban.Subject)
	// Guests who merely share the address may finish their game.
	if r.kick(op.Member, errBanned); target.user.Account {
		s.endClients(errBanned, own, ofAccount(target.user.AccountID))
	}
	return nil
}
