package signal

import (
	"errors"
	"net/netip"
	"runtime/debug"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// advise logs a warning that clients can cause, and so not too often.
func (s *Server) advise(message string, args ...any) {
	if s.meters.advice.Allow(time.Now(), message, 1) {
		s.log.Warn(message, args...)
	}
}

// noteFailure logs an error of the database's, if there is one.
func (s *Server) noteFailure(err error) {
	if err != nil {
		s.advise("the database failed", "error", err)
	}
}

// explain returns what to tell a player of an error. Any but a refusal is the
// database's, and is logged.
func (s *Server) explain(err error) *proto.Error {
	if refusal, ok := errors.AsType[*proto.Error](err); ok {
		return refusal
	}
	switch {
	case errors.Is(err, store.ErrTaken):
		return errNameTaken
	case errors.Is(err, store.ErrNotFound): // A token, an account or its password has gone.
		return errSessionEnded
	}
	if s.noteFailure(err); errors.Is(err, store.ErrFull) {
		return errDiskFull
	}
	return errDatabase
}

// refused keeps the record of a refusal.
func (s *Server) refused(address netip.Addr, reason *proto.Error) {
	s.metrics.refusals.WithLabelValues(string(reason.Code)).Inc()
	if reason.Code == proto.Limited {
		s.advise("a client reached a limit", "address", address, "told", reason.Text)
	} else {
		s.log.Debug("refused", "address", address, "code", reason.Code)
	}
}

// guard does as net/http does: a bug must cost one connection, and not all.
func (s *Server) guard(handle func() *proto.Error) (refusal *proto.Error) {
	defer func() {
		if bug := recover(); bug != nil {
			s.log.Error("panic", "value", bug, "stack", string(debug.Stack()))
			refusal = errBug
		}
	}()
	return handle()
}
