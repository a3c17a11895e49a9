// Package results gives each match its one result. It keeps the records of package docket in
// the database, where any node can add to them, and hands each verdict to the host.
package results

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/signal/internal/monitor"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
	"github.com/hindsight-netplay/hindsight/signal/internal/work"
)

// Config is what the results need of a server.
type Config struct {
	Store   *store.Store
	Notary  *docket.Notary
	Service Service
	Monitor *monitor.Monitor
	Work    *work.Group

	// Announce, if set, hands a result to the host.
	Announce func(context.Context, store.Result) error
	Bench    *Bench
	NoLadder bool
	// Replays are kept for ReplayAge, and up to ReplayBytes.
	ReplayAge   time.Duration
	ReplayBytes int
	// Keep is how many results are kept, once the host has them.
	Keep int
	// Sweep is how often the database is asked for what has come due.
	Sweep time.Duration
}

// Service is a server's place among the others.
type Service interface {
	// ID is empty for a server that is alone. Runs reports whether the one with an ID does.
	ID() string
	Runs(id string) bool
	// Uptime returns for how long players have been able to reach this one.
	Uptime() time.Duration
}

// Start returns a desk that works until the work is stopped.
func Start(config Config) *Desk {
	a := &announcer{config: &config, wake: work.NewBell()}
	d := &Desk{config: &config, server: cmp.Or(config.Service.ID(), rand.Text()), wake: work.NewBell(), decided: a.wake}
	config.Bench.start(d.heard)
	config.Work.Repeat(10*config.Sweep, func(time.Time) {
		config.Monitor.NoteFailure(config.Store.Replays.Trim(config.ReplayAge, config.ReplayBytes))
	})
	config.Work.Go(a.run)
	config.Work.Go(func() { d.run(config.Work) })
	return d
}
