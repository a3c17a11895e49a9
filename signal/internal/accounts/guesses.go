package accounts

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// How many attempts may fail at once, and after that.
const (
	// Wrong room codes from one address.
	CodeBurst, codesPerSecond = 200, 1
	// Wrong passwords and secrets from one address, and for one account.
	SecretBurst, secretsPerSecond     = 100, 1.0 / 6
	PasswordBurst, passwordsPerSecond = 10, 1.0 / 60
	// New accounts from one address.
	registrationBurst, registrationsPerSecond = 100, 1.0 / 60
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

func newGuesses(config Config) guesses {
	allow := func(name string, burst int, perSecond float64) allowance {
		if !config.Shared {
			return ownAllowance{limits.NewThrottle[string](burst, perSecond)}
		}
		return sharedAllowance{config.Store, config.Key, name, burst, time.Duration(float64(time.Second) / perSecond)}
	}
	return guesses{
		codes:         allow("codes", CodeBurst, codesPerSecond),
		secrets:       allow("secrets", SecretBurst, secretsPerSecond),
		registrations: allow("registrations", registrationBurst, registrationsPerSecond),
		passwords:     allow("passwords", PasswordBurst, passwordsPerSecond),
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
	store *store.Store
	key   auth.Key
	name  string
	burst int
	cost  time.Duration
}

func (a sharedAllowance) spent(_ time.Time, key string) (bool, error) {
	return a.store.GuessesExceed(a.key.Blind(a.name, key), time.Duration(a.burst-1)*a.cost)
}

func (a sharedAllowance) try(_ time.Time, key string, counts bool) (bool, error) {
	var cost time.Duration
	if counts {
		cost = a.cost
	}
	return a.store.AddGuess(a.key.Blind(a.name, key), cost, time.Duration(a.burst-1)*a.cost)
}

func (sharedAllowance) sweep(time.Time) {} // A node does that for all.
