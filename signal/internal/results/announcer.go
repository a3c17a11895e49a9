package results

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/signal/internal/store"
	"github.com/hindsight-netplay/hindsight/signal/internal/work"
)

const (
	// announceTime is how long the host has to take a result. For a little longer, no other node offers it.
	announceTime   = 15 * time.Second
	announceAtOnce = 16
)

// announcer hands results from the database to the host, and keeps the history within its bound.
type announcer struct {
	config *Config
	wake   work.Bell
}

func (a *announcer) run() {
	s, ctx := a.config, a.config.Work
	for grown := true; ctx.Err() == nil; {
		for s.Announce != nil && ctx.Err() == nil && a.announceSome(ctx) {
			grown = true
		}
		if grown {
			s.Monitor.NoteFailure(s.Store.TrimResults(s.Keep))
		}
		select {
		case <-ctx.Done():
		case <-a.wake:
			grown = true
		case <-time.After(s.Sweep):
			grown = false
		}
	}
}

// announceSome reports whether any were due.
func (a *announcer) announceSome(ctx context.Context) bool {
	s := a.config
	results, err := s.Store.ClaimResults(announceAtOnce, announceTime+5*time.Second)
	if s.Monitor.NoteFailure(err); err != nil {
		return false
	}
	var announcing sync.WaitGroup
	for _, r := range results {
		announcing.Go(func() {
			if err := a.announce(ctx, r); err != nil {
				s.Monitor.Advise("the host did not take a result, and will be offered it again", "result", r.ID, "error", err)
				s.Monitor.NoteFailure(s.Store.PostponeResult(r.ID))
			} else {
				s.Monitor.NoteFailure(s.Store.ResultDelivered(r.ID))
			}
		})
	}
	announcing.Wait()
	return len(results) > 0
}

func (a *announcer) announce(ctx context.Context, r store.Result) (err error) {
	ctx, cancel := context.WithTimeout(ctx, announceTime)
	defer cancel()
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("OnResult panicked: %v", bug)
		}
	}()
	return a.config.Announce(ctx, r)
}
