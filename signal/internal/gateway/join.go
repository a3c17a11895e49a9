package gateway

import (
	"math/rand/v2"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
)

func (c *client) join(now time.Time, join proto.Join) *proto.Error {
	if join.Game == "" || max(len(join.Room), len(join.Game), len(join.Device), len(join.Key)) > maxGameBytes {
		return refuse.ErrMalformed
	}
	if !c.env.requests.Allow(now, c.network, 1) {
		return refuse.ErrTooFast
	}
	a := &rooms.Applicant{Join: join, User: c.session.User(), Subject: c.session.BanSubject(), Host: c.host, Address: c.address}
	a.User.RTT = c.rtt
	err := c.session.MayPlay(join.Again)
	if err == nil && join.Quick && a.User.Account && !c.env.NoLadder {
		a.User.Rating, err = c.env.Store.Ladders.Rating(a.User.AccountID, proto.GameID(join.Game))
	}
	if err == nil && join.Quick {
		a.User.Avoids, err = c.env.Store.Manners.Avoided(rooms.NamesOf(a.User, join.Device))
	}
	switch {
	case err != nil:
	case a.User.Room != "":
		seed := c.env.Key.Blind("site room", proto.Series(proto.GameID(join.Game))+"/"+a.User.Room)
		a.Code, a.Join.Quick = proto.CodeFrom(rand.NewChaCha8([32]byte([]byte(seed)))), false
		c.place, err = c.env.Service.Join(a, c)
	case join.Room != "":
		c.place, err = c.joinByCode(now, a)
	default:
		c.place, err = c.env.Service.Join(a, c)
	}
	if err != nil {
		return c.env.Monitor.Explain(err)
	}
	c.caller.Token = join.Token
	return nil
}

// joinByCode refuses right codes too while an address is guessing, or the
// refusal would tell them from wrong ones. Members can always come back.
func (c *client) joinByCode(now time.Time, a *rooms.Applicant) (p rooms.Place, err error) {
	service := c.env.Service
	a.Join.Room, _ = proto.ParseCode(a.Join.Room)
	if a.Code, err = service.Resolve(a.Join.Room); err != nil {
		return nil, err
	}
	if a.Guessing = a.Join.Again && a.Code != ""; a.Guessing { // After a restart, thousands need not take turns.
		if p, err = service.Join(a, c); !refuse.Is(err, refuse.ErrMisses) {
			return p, err
		}
	}
	switch allowed, err := c.session.TryCode(now, a.Code != ""); {
	case err != nil:
		return nil, err
	case a.Code != "":
		a.Guessing = !allowed
		return service.Join(a, c)
	case allowed:
		return nil, refuse.ErrNoRoom
	default:
		return nil, refuse.ErrMisses
	}
}
