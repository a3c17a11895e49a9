// Package results gives each match its one result. It keeps the records of package docket in
// the database, where any node can add to them, and hands each verdict to the host.
package results

import (
	"context"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Config is what the results need of a server.
type Config struct {
	Store *store.Store
	// Secret seals tickets, and is the same on every node.
	Secret []byte
	// Server names this run of this server, and Runs reports whether another's goes on.
	Server string
	Runs   func(server string) bool
	// Uptime returns for how long players have been able to reach it.
	Uptime func() time.Duration

	// Announce, if set, hands a result to the host.
	Announce func(context.Context, store.Result) error
	// Keep is how many results are kept, once the host has them.
	Keep int
	// Sweep is how often the database is asked for what has come due.
	Sweep time.Duration
	// Warn logs a failure.
	Warn func(message string, args ...any)
}

func (c *Config) noteFailure(err error) {
	if err != nil {
		c.Warn("the database failed", "error", err)
	}
}

// Start returns a desk that works until the context ends.
func Start(ctx context.Context, running *sync.WaitGroup, config Config) *Desk {
	a := &announcer{config: &config, wake: make(chan struct{}, 1)}
	d := newDesk(&config, a.wake)
	running.Go(func() { a.run(ctx) })
	running.Go(func() { d.run(ctx) })
	return d
}

func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
