package signal

import (
	"errors"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/operator"
	"github.com/hindsight-netplay/hindsight/signal/internal/socket"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Server is a signalling server. It is safe for concurrent use.
type Server struct {
	config  Config
	log     *slog.Logger
	started time.Time
	origins origins

	store   *store.Store
	logins  *auth.Logins
	rooms   *registry
	ice     *iceServers
	meters  *meters
	metrics *metrics

	mu      sync.Mutex
	clients map[*client]struct{}
	closed  atomic.Bool // set under mu

	stop      chan struct{}
	running   sync.WaitGroup
	closeOnce sync.Once
}

// New opens the database, restores its rooms, and starts any built-in TURN
// server. The caller serves HTTP, and calls [Server.Close] at the end.
func New(config Config) (*Server, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, err
	}
	config.Secret, config.OperatorSecret = strings.TrimSpace(config.Secret), strings.TrimSpace(config.OperatorSecret)
	if config.Secret != "" && config.Secret == config.OperatorSecret {
		return nil, errors.New("the operators' secret is the same as the players': choose another")
	}
	s := &Server{
		config: config, log: config.Logger, started: time.Now(), meters: newMeters(config.Limits),
		clients: map[*client]struct{}{}, stop: make(chan struct{}),
	}
	if s.origins, err = parseOrigins(config.AllowedOrigins); err != nil {
		return nil, err
	}
	if err := config.TURN.validate(); err != nil {
		return nil, err
	}
	if s.store, err = store.Open(config.DataDir); err != nil {
		return nil, err
	}
	if s.logins, err = auth.NewLogins(s.store, config.tuning.iterations); err == nil {
		s.rooms, err = loadRegistry(s)
	}
	if err != nil {
		return nil, errors.Join(err, s.store.Close())
	}
	s.ice = startICE(config, s.rooms.isMember)
	s.metrics = newMetrics(s)
	s.running.Go(func() { s.repeat(s.keepHouse) })
	s.running.Go(func() { s.repeat(s.endRevokedLogins) }) // Apart, so that no heartbeat waits for the disk.
	s.running.Go(func() { s.rooms.saver.run(s.stop) })
	return s, nil
}

// ServeHTTP serves the socket, the health check, the operators' page, and
// [Config.Page].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimPrefix(r.URL.Path, "/")
	file, isOperators := strings.CutPrefix(path, "operator/")
	switch {
	case path == "ws":
		s.serveSocket(w, r)
	case path == "healthz":
		s.serveHealth(w)
	case path == "operator":
		w.Header().Set("Location", "operator/") // Relative, since any prefix is gone.
		w.WriteHeader(http.StatusFound)
	case isOperators:
		operator.Serve(w, r, file)
	default:
		s.config.Page.ServeHTTP(w, r)
	}
}

// MetricsHandler returns a handler for Prometheus. The server does not mount it,
// since it should not be public.
func (s *Server) MetricsHandler() http.Handler { return s.metrics.handler() }

// Close tells clients to come back later, saves the rooms, and closes the
// database. Matches between players with a direct link go on meanwhile.
func (s *Server) Close() (err error) {
	s.closeOnce.Do(func() {
		s.mu.Lock()
		s.closed.Store(true)
		s.mu.Unlock()
		for _, c := range s.everyClient() {
			c.end(errRestarting)
		}
		close(s.stop)
		s.running.Wait()
		err = errors.Join(s.rooms.saver.save(), s.ice.close(), s.store.Close())
	})
	return err
}

func (s *Server) serveHealth(w http.ResponseWriter) {
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case s.closed.Load():
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case s.rooms.saver.failing.Load():
		http.Error(w, "can't write to the database: see the log", http.StatusServiceUnavailable)
	default:
		_, _ = io.WriteString(w, "ok\n")
	}
}

// serveSocket gives its refusals over the socket, because a browser shows a page
// nothing of a failed handshake.
func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	sock, err := socket.Accept(w, r)
	if err != nil {
		s.advise("a request for the socket was not a WebSocket handshake: a proxy must pass on the Upgrade and Connection headers", "error", err)
		return
	}
	c := newClient(s, sock, r)
	refusal := s.checkOrigin(r)
	if refusal == nil {
		refusal = s.enrol(c)
	}
	if refusal != nil {
		c.end(refusal)
		sock.Close()
	}
}

func (s *Server) enrol(c *client) *proto.Error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed.Load() {
		return errRestarting
	}
	if refusal := s.meters.connect(c.network); refusal != nil {
		return refusal
	}
	s.clients[c] = struct{}{}
	s.running.Add(1)
	go c.run()
	return nil
}

func (s *Server) forget(c *client) {
	s.mu.Lock()
	delete(s.clients, c)
	s.mu.Unlock()
	s.meters.connections.Add(c.network, -1)
}

func (s *Server) everyClient() []*client {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.AppendSeq(make([]*client, 0, len(s.clients)), maps.Keys(s.clients))
}

// repeat does something ten times a heartbeat, until the server closes.
func (s *Server) repeat(do func(now time.Time)) {
	ticker := time.NewTicker(s.config.tuning.heartbeat / 10)
	defer ticker.Stop()
	for {
		select {
		case <-s.stop:
			return
		case <-ticker.C:
			do(time.Now())
		}
	}
}

// keepHouse does all that depends on time, so that no client needs a timer.
func (s *Server) keepHouse(now time.Time) {
	for _, c := range s.everyClient() {
		c.sweep(now)
	}
	s.rooms.sweep(now)
	s.meters.sweep(now)
	s.ice.sweep(now)
}

// clock returns the time as a hub.Room wants it.
func (s *Server) clock(now time.Time) time.Duration { return now.Sub(s.started) }

// advise logs a warning that clients can cause, and so not too often.
func (s *Server) advise(message string, args ...any) {
	if s.meters.advice.Allow(time.Now(), message, 1) {
		s.log.Warn(message, args...)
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
	s.advise("the database failed", "error", err)
	if errors.Is(err, store.ErrFull) {
		return errDiskFull
	}
	return errDatabase
}
