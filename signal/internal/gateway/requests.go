package gateway

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/accounts"
	"github.com/hindsight-netplay/hindsight/signal/internal/operator"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

func (c *client) answer(now time.Time, r *proto.Request) *proto.Error {
	if !c.env.requests.Allow(now, c.network, 1) {
		return refuse.ErrTooFast
	}
	reply, err := c.session.Answer(now, r)
	switch {
	case !errors.Is(err, accounts.ErrOtherVerb):
	case r.Do == proto.Rooms:
		reply.RoomList, err = c.listRooms(now, r)
	case r.Do == proto.Ranks:
		reply.Ladder, err = c.ladder(now, r.Game)
	case !c.session.LoggedIn():
		return refuse.ErrMalformed
	case r.Do == proto.Matches:
		reply.History, err = c.history(r.Game)
	case r.Do == proto.Keep:
		reply, err = c.keep(r)
	case slices.Contains([]proto.Verb{proto.Inspect, proto.CloseRoom, proto.KickOut, proto.Ban, proto.Unban, proto.Dismiss}, r.Do):
		reply.Overview, err = c.operate(now, r)
	default:
		return refuse.ErrMalformed
	}
	if err != nil {
		reply = proto.Reply{Refusal: c.env.Monitor.Explain(err)}
		c.env.Monitor.Refused(c.address, reply.Refusal)
	}
	c.send(&proto.Message{Reply: &reply})
	if err == nil && (r.Do == proto.Logout || r.Do == proto.Delete) {
		return refuse.ErrLoggedOut
	}
	return nil
}

func (c *client) listRooms(now time.Time, r *proto.Request) (*proto.RoomList, error) {
	switch err := c.session.MayLook(); {
	case c.env.NoRoomList:
		return nil, refuse.ErrNoRoomList
	case err != nil:
		return nil, err
	case !c.env.lists.Allow(now, c.network, 1):
		return nil, refuse.ErrListRate
	}
	const step = 10
	list := rooms.Page(c.env.Service.PublicRooms(r.Game), r.Page)
	for i := range list.Rooms {
		ping := &list.Rooms[i].PingMs
		*ping = (*ping+int(c.rtt.Milliseconds()))/step*step + step
	}
	return list, nil
}

func (c *client) ladder(now time.Time, game string) (*proto.Ladder, error) {
	var account int64
	switch err := c.session.MayLook(); {
	case c.env.NoLadder:
		return nil, refuse.ErrNoLadder
	case err != nil:
		return nil, err
	case !c.env.lists.Allow(now, c.network, 1):
		return nil, refuse.ErrTooFast
	case c.session.LoggedIn():
		account = c.session.User().AccountID
	}
	return c.env.Store.Ladders.Of(proto.GameID(game), 0, account)
}

func (c *client) history(game string) (*proto.History, error) {
	user := c.session.User()
	if !user.Account {
		return nil, refuse.ErrNoAccount
	}
	return c.env.Store.History(user.AccountID, proto.GameID(game))
}

// keep stores an account's progress, or else returns what there is.
func (c *client) keep(r *proto.Request) (reply proto.Reply, err error) {
	user, game, kept := c.session.User(), proto.GameID(r.Game), c.env.Store.Progress
	switch {
	case !user.Account:
		return reply, refuse.ErrNoAccount
	case len(game) > maxGameBytes || r.Progress != nil && !r.Progress.Valid():
		return reply, refuse.ErrMalformed
	case r.Progress != nil:
		reply.Stored, err = kept.Replace(user.AccountID, game, r.Progress)
	}
	if errors.Is(err, store.ErrTooManyGames) {
		err = refuse.ErrTooManyGames
	}
	if err == nil && !reply.Stored {
		reply.Progress, err = kept.Of(user.AccountID, game)
	}
	return reply, err
}

// operate does what an operator asks, and then gives the overview.
func (c *client) operate(now time.Time, r *proto.Request) (*operator.Overview, error) {
	err := c.session.MayOperate(now)
	switch by := c.session.User().Name; {
	case err != nil, r.Do == proto.Inspect:
	case r.Do == proto.Unban:
		c.env.Monitor.Info("operator lifted a ban", "operator", by, "subject", r.Subject)
		err = c.env.Store.RemoveBan(r.Subject)
	case r.Do == proto.Dismiss, r.Do == proto.Ban && r.Room == "":
		err = c.settle(now, r)
	default:
		code, _ := proto.ParseCode(r.Room) // No room has the empty code.
		err = c.env.Service.Operate(rooms.Operation{Do: r.Do, Room: code, Member: r.Member, By: by, Spared: c.session.ID})
	}
	if refuse.Is(err, refuse.ErrNoRoom) {
		err = refuse.ErrGone
	}
	if err != nil {
		return nil, err
	}
	bans, err := c.env.Store.Bans()
	complaints, complaintsErr := c.env.Store.Manners.Complaints()
	return operator.NewOverview(c.env.Service.Survey(), bans, complaints, r.Name), cmp.Or(err, complaintsErr)
}

// settle closes a player's report, with a ban or without.
func (c *client) settle(now time.Time, r *proto.Request) error {
	complaint, err := c.env.Store.Manners.Settle(url.PathEscape(r.Subject))
	if errors.Is(err, store.ErrNotFound) {
		return refuse.ErrGone
	}
	if err != nil || r.Do == proto.Dismiss {
		return err
	}
	c.env.Monitor.Info("operator banned a player", "operator", c.session.User().Name, "subject", complaint.Subject)
	if err = c.env.Store.AddBan(store.Ban{Subject: complaint.Subject, Name: complaint.Name, Created: now}, complaint.Account); err == nil && complaint.Account != 0 {
		c.env.Accounts.EndBanned(complaint.Account, c.session.ID)
	}
	return err
}
