package signal

import (
	"cmp"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/operator"
)

func (c *client) elevate(request) (proto.Reply, error) {
	if c.server.config.OperatorSecret == "" {
		return proto.Reply{}, errNoElevation
	}
	challenge := operatorChallenge{salt: auth.Salt()}
	c.pending = challenge
	return proto.Reply{Salt: challenge.salt}, nil
}

func (c *client) attest(r request) (proto.Reply, error) {
	s := c.server
	challenge, ok := r.follows.(operatorChallenge)
	if !ok {
		return proto.Reply{}, errMalformed
	}
	right := r.Answer.Proves(proto.ToOperate, s.config.OperatorSecret, challenge.salt)
	if err := c.guessed(r.now, "operator secret", right); err != nil {
		return proto.Reply{}, err
	}
	if !right {
		return proto.Reply{}, errWrongOperator
	}
	u := *cmp.Or(c.user.Load(), &user{Identity: proto.Identity{Name: "Operator"}})
	u.Operator = true
	if u.account != nil {
		if err := s.store.SetOperator(*u.account, true); err != nil {
			return proto.Reply{}, err
		}
	}
	s.log.Info("operator made", "name", u.Name, "address", c.address)
	return c.become(u)
}

// forOperators makes a verb that acts, if there is an action, and then gives the
// overview. It asks the database each time, so that a demotion counts at once.
func forOperators(act func(*client, request) error) verb {
	return func(c *client, r request) (proto.Reply, error) {
		u := c.user.Load()
		allowed := u.Operator
		if u.account != nil {
			account, err := c.server.store.Session(u.Token, r.now)
			if err != nil {
				return proto.Reply{}, err
			}
			allowed = account.Operator
		}
		if !allowed {
			return proto.Reply{}, errNotOperator
		}
		if act != nil {
			if err := act(c, r); err != nil {
				return proto.Reply{}, err
			}
		}
		overview, err := c.server.overview(r.Name)
		return proto.Reply{Overview: overview}, err
	}
}

func (s *Server) overview(filter string) (*operator.Overview, error) {
	bans, err := s.store.Bans()
	if err != nil {
		return nil, err
	}
	rooms, connections := s.rooms.describe(), s.meters.connections.Held()
	replies, unreached := s.node.callOthers(call{Overview: true})
	for _, r := range replies {
		rooms, connections = append(rooms, r.Rooms...), connections+r.Connections
	}
	slices.SortFunc(rooms, func(a, b operator.Room) int {
		return cmp.Or(b.Online()-a.Online(), cmp.Compare(a.Code, b.Code))
	})
	o := operator.NewOverview(connections, rooms, bans, filter)
	o.Nodes, o.Unreached = 1+len(replies), unreached
	return o, nil
}

func (g *registry) describe() (rooms []operator.Room) {
	for _, room := range g.every() {
		rooms = append(rooms, room.describe())
	}
	return rooms
}

func (c *client) unban(r request) error {
	c.server.log.Info("operator lifted a ban", "operator", c.user.Load().Name, "subject", r.Subject)
	return c.server.store.RemoveBan(r.Subject)
}

// banSubject returns what a ban on this client is a ban on: its account, or else
// its address.
func (c *client) banSubject() string {
	if u := c.user.Load(); u != nil && u.account != nil {
		return u.account.BanSubject()
	}
	return "address " + c.network.String()
}

// checkBan guards joining and registering. It does not guard logging in, so that
// operators can't lock themselves out.
func (c *client) checkBan() error {
	banned, err := c.server.store.Banned(c.banSubject())
	if banned {
		return errBanned
	}
	return err
}
