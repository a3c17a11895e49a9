// Package monitor is a server's log and its metrics.
package monitor

import (
	"errors"
	"log/slog"
	"net/netip"
	"runtime/debug"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Monitor is safe for concurrent use.
type Monitor struct {
	*slog.Logger
	*metrics
	advice *limits.Throttle[string] // by message
}

// New returns one that logs to a logger.
func New(log *slog.Logger) *Monitor {
	return &Monitor{log, newMetrics(), limits.NewThrottle[string](5, 1.0/60)}
}

// Advise logs a warning that clients can cause, and so not too often.
func (m *Monitor) Advise(message string, args ...any) {
	if m.advice.Allow(time.Now(), message, 1) {
		m.Warn(message, args...)
	}
}

// NoteFailure logs an error of the database's, if there is one.
func (m *Monitor) NoteFailure(err error) {
	if err != nil {
		m.Advise("the database failed", "error", err)
	}
}

// Explain returns what to tell a player of an error. Any but a refusal is the
// database's, and is logged.
func (m *Monitor) Explain(err error) *proto.Error {
	if refusal, ok := errors.AsType[*proto.Error](err); ok {
		return refusal
	}
	switch {
	case errors.Is(err, store.ErrTaken):
		return refuse.ErrNameTaken
	case errors.Is(err, store.ErrNotFound): // A token, an account or its password has gone.
		return refuse.ErrSessionEnded
	}
	if m.NoteFailure(err); errors.Is(err, store.ErrFull) {
		return refuse.ErrDiskFull
	}
	return refuse.ErrDatabase
}

// Refused keeps the record of a refusal.
func (m *Monitor) Refused(address netip.Addr, reason *proto.Error) {
	m.refusals.WithLabelValues(string(reason.Code)).Inc()
	if reason.Code == proto.Limited {
		m.Advise("a client reached a limit", "address", address, "told", reason.Text)
	} else {
		m.Debug("refused", "address", address, "code", reason.Code)
	}
}

// Guard does as net/http does: a bug must cost one connection, and not all.
func (m *Monitor) Guard(handle func() *proto.Error) (refusal *proto.Error) {
	defer func() {
		if bug := recover(); bug != nil {
			m.Error("panic", "value", bug, "stack", string(debug.Stack()))
			refusal = refuse.ErrBug
		}
	}()
	return handle()
}
