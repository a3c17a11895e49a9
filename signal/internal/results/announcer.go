package results

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/signal/internal/store"
	"github.com/hindsight-netplay/hindsight/signal/internal/work"
)

const (
	// announceTime is how long the host has to take a result. For a little longer, no other node offers it.
	announceTime   = 15 * time.Second
	announceAtOnce = 64
)

// BusyError says that the host wants fewer calls: none for Wait, and then one at a time until it takes a result.
type BusyError struct {
	Wait time.Duration
	Err  error
}

func (e *BusyError) Error() string { return e.Err.Error() }

// announcer hands results from the database to the host, and keeps the history within its bound.
// No call waits for another.
type announcer struct {
	config *Config
	wake   work.Bell

	mu sync.Mutex
	// calls counts those under way. calm is when a busy host may be called again, and zero while it is not busy.
	calls int
	calm  time.Time
}

func (a *announcer) run() {
	s := a.config
	for changed := true; ; {
		if s.Announce != nil {
			a.announceDue()
		}
		if changed {
			s.Monitor.NoteFailure(s.Store.TrimResults(s.Keep))
		}
		select {
		case <-s.Work.Done():
			return
		case <-a.wake:
			changed = true
		case <-time.After(s.Sweep):
			changed = false
		}
	}
}

// room returns how many more calls may start now.
func (a *announcer) room() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.calm.IsZero():
		return announceAtOnce - a.calls
	case time.Now().Before(a.calm):
		return 0
	default:
		return 1 - a.calls
	}
}

func (a *announcer) announceDue() {
	s, room := a.config, a.room()
	if room <= 0 {
		return
	}
	results, err := s.Store.ClaimResults(room, announceTime+5*time.Second)
	if s.Monitor.NoteFailure(err); err != nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls += len(results)
	for _, r := range results {
		s.Work.Go(func() { a.announce(r) })
	}
}

func (a *announcer) announce(r store.Result) {
	s, wait := a.config, time.Duration(0)
	err := a.call(r)
	a.mu.Lock()
	if busy, ok := errors.AsType[*BusyError](err); ok {
		if wait = busy.Wait; time.Until(a.calm) < wait {
			a.calm = time.Now().Add(wait)
		}
	} else if err == nil && time.Now().After(a.calm) {
		a.calm = time.Time{}
	}
	a.calls--
	a.mu.Unlock()
	if err != nil {
		s.Monitor.Advise("the host did not take a result, and will be offered it again", "result", r.ID, "error", err)
		s.Monitor.NoteFailure(s.Store.PostponeResult(r.ID, wait))
	} else {
		s.Monitor.NoteFailure(s.Store.ResultDelivered(r.ID))
	}
	a.wake.Ring()
}

func (a *announcer) call(r store.Result) (err error) {
	ctx, cancel := context.WithTimeout(a.config.Work, announceTime)
	defer cancel()
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("OnResult panicked: %v", bug)
		}
	}()
	return a.config.Announce(ctx, r)
}
