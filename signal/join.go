package signal

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

func (c *client) join(now time.Time, join proto.Join) *proto.Error {
	s, u := c.server, c.user.Load()
	if join.Game == "" || max(len(join.Room), len(join.Game), len(join.Device), len(join.Key)) > maxGameBytes {
		return errMalformed
	}
	if s.config.NoGuests && !u.Account { // The operator secret alone admits to no room.
		return errNoGuests
	}
	if !s.meters.requests.Allow(now, c.network, 1) {
		return errTooFast
	}
	a := &applicant{Join: join, User: u.forHub(), Subject: c.banSubject(), Host: c.host, Address: c.address}
	err := c.checkBan()
	switch {
	case err != nil:
	case join.Room != "":
		c.place, err = c.joinByCode(now, a)
	case join.Quick && s.node != nil:
		c.place, err = s.node.joinStranger(a, c)
	default:
		c.place, err = s.rooms.admit(a, c)
	}
	if err != nil {
		return s.explain(err)
	}
	c.caller.Token = join.Token
	return nil
}

// joinByCode refuses right codes too while an address is guessing, or the
// refusal would tell them from wrong ones. Members can always come back.
func (c *client) joinByCode(now time.Time, a *applicant) (p place, err error) {
	s := c.server
	a.Join.Room, _ = proto.ParseCode(a.Join.Room)
	if a.Code, err = s.rooms.resolve(a.Join.Room); err != nil {
		return nil, err
	}
	admit := func(guessing bool) (p place, err error) {
		a.Guessing = guessing
		err = s.atOwner(a.Code,
			func() (err error) { p, err = s.rooms.admit(a, c); return err },
			func(owner string) (err error) { p, err = s.node.forwardAnyWay(owner, a, c); return err })
		return p, err
	}
	if a.Join.Again && a.Code != "" { // After a restart, thousands need not take turns.
		if p, err = admit(true); !is(err, errMisses) {
			return p, err
		}
	}
	switch allowed, err := s.guesses.codes.try(now, c.network.String(), a.Code == ""); {
	case err != nil:
		return nil, err
	case a.Code != "":
		return admit(!allowed)
	case allowed:
		return nil, errNoRoom
	default:
		return nil, errMisses
	}
}

// atOwner does something with a room: here if this node has it or can take it over, or else there,
// at the address of the node that has it. It tries again for as long as the room is between owners.
func (s *Server) atOwner(code string, here func() error, there func(owner string) error) error {
	for began := time.Now(); ; {
		var owner string
		var err error
		if s.node != nil {
			owner, err = s.node.locate(code)
		}
		switch {
		case err != nil:
		case owner == "":
			err = here()
		default:
			err = there(owner)
		}
		if s.node == nil || !is(err, errMoved) || time.Since(began) > s.config.tuning.lease*3/2 {
			return err
		}
		select {
		case <-s.life.Done():
			return errRestarting
		case <-time.After(s.config.tuning.lease / 40):
		}
	}
}
