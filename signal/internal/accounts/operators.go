package accounts

import (
	"cmp"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
)

type operatorChallenge struct{ salt []byte }

func (s *Session) elevate(request) (proto.Reply, error) {
	if s.policy.OperatorSecret == "" {
		return proto.Reply{}, refuse.ErrNoElevation
	}
	challenge := operatorChallenge{salt: auth.Salt()}
	s.pending = challenge
	return proto.Reply{Salt: challenge.salt}, nil
}

func (s *Session) attest(r request) (proto.Reply, error) {
	challenge, ok := r.follows.(operatorChallenge)
	if !ok {
		return proto.Reply{}, refuse.ErrMalformed
	}
	right := r.Answer.Proves(proto.ToOperate, s.policy.OperatorSecret, challenge.salt)
	if err := s.guessed(r.now, "operator secret", right); err != nil {
		return proto.Reply{}, err
	}
	if !right {
		return proto.Reply{}, refuse.ErrWrongOperator
	}
	u := *cmp.Or(s.user.Load(), &user{Identity: proto.Identity{Name: "Operator"}})
	if u.Operator = true; u.account != nil {
		if err := s.policy.Store.SetOperator(*u.account, true); err != nil {
			return proto.Reply{}, err
		}
	}
	s.policy.Monitor.Info("operator made", "name", u.Name, "address", s.address)
	return s.become(u)
}

// MayOperate refuses all but operators. It asks the database each time, so that a demotion counts at once.
func (s *Session) MayOperate(now time.Time) error {
	u := s.user.Load()
	allowed := u.Operator
	if u.account != nil {
		account, err := s.stored(now)
		if err != nil {
			return err
		}
		allowed = account.Operator
	}
	if !allowed {
		return refuse.ErrNotOperator
	}
	return nil
}
