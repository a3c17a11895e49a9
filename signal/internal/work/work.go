// Package work runs a server's goroutines, and ends them together.
package work

import (
	"context"
	"sync"
	"time"
)

// Group is safe for concurrent use.
type Group struct {
	// Context ends with Stop.
	context.Context
	cancel  context.CancelFunc
	mu      sync.Mutex
	running sync.WaitGroup
}

// NewGroup returns one that runs nothing yet.
func NewGroup() *Group {
	g := new(Group)
	g.Context, g.cancel = context.WithCancel(context.Background())
	return g
}

// Go runs something that Wait waits for. After Stop it does not, and returns false.
func (g *Group) Go(do func()) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.Stopped() {
		return false
	}
	g.running.Go(do)
	return true
}

// Repeat does something at intervals until Stop, on a goroutine of its own.
func (g *Group) Repeat(every time.Duration, do func(now time.Time)) {
	g.Go(func() {
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for {
			select {
			case <-g.Done():
				return
			case <-ticker.C:
				do(time.Now())
			}
		}
	})
}

// Sleep waits for a while, and returns false if Stop comes first.
func (g *Group) Sleep(d time.Duration) bool {
	select {
	case <-g.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// Stop tells all to end.
func (g *Group) Stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cancel()
}

// Stopped reports whether it has been called.
func (g *Group) Stopped() bool { return g.Err() != nil }

// Wait returns once all have ended.
func (g *Group) Wait() { g.running.Wait() }

// A Bell wakes a goroutine. Rings that it has yet to hear count as one.
type Bell chan struct{}

// NewBell returns one that has not rung.
func NewBell() Bell { return make(Bell, 1) }

// Ring does not block.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}
