package signal

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
)

// guesses are the limits that hold for a whole service, since a guesser could otherwise go from node to node.
type guesses struct {
	// These are by network, but for passwords, which is by the key of an account's name.
	codes, secrets, registrations, passwords allowance
}

// An allowance is a burst of attempts for each key, and then a steady rate.
type allowance interface {
	spent(now time.Time, key string) (bool, error)
	// try spends one if the attempt counts, and reports whether there was one to spend.
	try(now time.Time, key string, counts bool) (allowed bool, err error)
	sweep(now time.Time)
}

func refuseIfSpent(a allowance, now time.Time, key string, refusal *proto.Error) error {
	spent, err := a.spent(now, key)
	if spent {
		return refusal
	}
	return err
}

// takeTurn comes between judging a guess and saying how it did. Only a wrong one counts, but a right one
// is refused as well once none is left. So guesses that are made at once gain nothing.
func takeTurn(a allowance, now time.Time, key string, wrong bool, refusal *proto.Error) error {
	allowed, err := a.try(now, key, wrong)
	if err == nil && !allowed {
		return refusal
	}
	return err
}

func newGuesses(s *Server) guesses {
	allow := func(name string, burst int, perSecond float64) allowance {
		if s.node == nil {
			return ownAllowance{limits.NewThrottle[string](burst, perSecond)}
		}
		return sharedAllowance{s, name, burst, time.Duration(float64(time.Second) / perSecond)}
	}
	return guesses{
		codes:         allow("codes", missBurst, missesPerSecond),
		secrets:       allow("secrets", addressFailureBurst, addressFailuresPerSecond),
		registrations: allow("registrations", registrationBurst, registrationsPerSecond),
		passwords:     allow("passwords", accountFailureBurst, accountFailuresPerSecond),
	}
}

func (g guesses) sweep(now time.Time) {
	for _, a := range []allowance{g.codes, g.secrets, g.registrations, g.passwords} {
		a.sweep(now)
	}
}

// ownAllowance is in memory, where it works whatever the disk does.
type ownAllowance struct{ throttle *limits.Throttle[string] }

func (a ownAllowance) spent(now time.Time, key string) (bool, error) {
	return a.throttle.Spent(now, key), nil
}

func (a ownAllowance) try(now time.Time, key string, counts bool) (bool, error) {
	if counts {
		return a.throttle.Allow(now, key, 1), nil
	}
	return !a.throttle.Spent(now, key), nil
}

func (a ownAllowance) sweep(now time.Time) { a.throttle.Sweep(now) }

// sharedAllowance is in the database, and goes by its clock.
type sharedAllowance struct {
	server *Server
	name   string
	burst  int
	cost   time.Duration
}

func (a sharedAllowance) spent(_ time.Time, key string) (bool, error) {
	return a.server.store.GuessesExceed(a.server.blind(a.name, key), time.Duration(a.burst-1)*a.cost)
}

func (a sharedAllowance) try(_ time.Time, key string, counts bool) (bool, error) {
	var cost time.Duration
	if counts {
		cost = a.cost
	}
	return a.server.store.AddGuess(a.server.blind(a.name, key), cost, time.Duration(a.burst-1)*a.cost)
}

func (sharedAllowance) sweep(time.Time) {} // node.tidy does that.
