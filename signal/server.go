package signal

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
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
	"github.com/hindsight-netplay/hindsight/signal/internal/results"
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
	unlock  func() error // the data folder
	key     []byte       // for blind
	node    *node        // nil for a server that is alone
	logins  *auth.Logins
	rooms   *registry
	guesses guesses
	results *results.Desk
	ice     *iceServers
	meters  *meters
	metrics *metrics

	mu      sync.Mutex
	clients map[*client]struct{}
	closed  atomic.Bool // set under mu

	// awake is when the server was last seen to run, and woken when it last ran again after standing still.
	awake, woken atomic.Int64

	life      context.Context
	end       context.CancelFunc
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
		clients: map[*client]struct{}{},
	}
	if s.origins, err = parseOrigins(config.AllowedOrigins); err != nil {
		return nil, err
	}
	if err := config.TURN.validate(); err != nil {
		return nil, err
	}
	s.rooms = newRegistry(s)
	if err := s.open(); err != nil {
		return nil, err
	}
	s.life, s.end = context.WithCancel(context.Background())
	s.guesses, s.ice = newGuesses(s), startICE(config, s.rooms.isMember)
	s.metrics = newMetrics(s)
	// Each has its own goroutine, so that no heartbeat waits for the disk or for another node.
	sweep := config.tuning.sweep()
	s.repeat(config.ping()/10, s.sweepClients)
	s.repeat(sweep, s.keepHouse)
	s.repeat(sweep, (&revocations{s, s.started}).check)
	go s.rooms.saver.run(s.life.Done())
	s.startResults()
	if n := s.node; n != nil {
		s.running.Go(n.keepLease)
		s.repeat(sweep, n.pairAcross)
		s.repeat(time.Minute, n.tidy)
		n.mesh.Serve(n.accept)
		if config.Node.URL != "" {
			s.running.Go(n.checkOwnURL)
		}
	}
	return s, nil
}

// open opens the database, and either takes its rooms or becomes one of its nodes.
func (s *Server) open() (err error) {
	config := &s.config
	s.unlock = func() error { return nil }
	if config.Database == "" && config.DataDir != "" {
		if s.unlock, err = store.Lock(config.DataDir); errors.Is(err, store.ErrInUse) {
			return fmt.Errorf("%w: give this one its own --data, or let both share PostgreSQL with --database", err)
		} else if err != nil {
			return err
		}
	}
	if config.Database == "" {
		s.store, err = store.Open(config.DataDir)
	} else {
		s.store, err = store.OpenPostgres(config.Database)
	}
	if err != nil {
		return errors.Join(err, s.unlock())
	}
	if s.key, err = s.store.Key("decoy"); err == nil {
		s.logins = auth.NewLogins(s.store, s.key, config.tuning.iterations)
		if config.Database == "" {
			err = s.rooms.restoreAll()
		} else {
			s.node, err = startNode(s)
		}
	}
	if err != nil {
		return errors.Join(err, s.store.Close(), s.unlock())
	}
	return nil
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

// Close saves the rooms, hands them over to any other nodes, tells clients to come back, and
// closes the database. Matches between players with a direct link go on meanwhile.
func (s *Server) Close() (err error) {
	s.closeOnce.Do(func() {
		s.mu.Lock()
		s.closed.Store(true) // From here on no room changes.
		s.mu.Unlock()
		s.end()
		for _, c := range s.everyClient() {
			c.end(errRestarting)
		}
		s.rooms.saver.finish()
		s.rooms.flush()
		err = s.rooms.saver.save()
		if n := s.node; n != nil {
			err = errors.Join(err, s.store.Release(n.id), n.mesh.Close())
		}
		s.running.Wait()
		err = errors.Join(err, s.ice.close(), s.store.Close(), s.unlock())
	})
	return err
}

// serving reports whether this server may admit members and grant terms.
func (s *Server) serving() bool { return !s.closed.Load() && (s.node == nil || s.node.lease.Held()) }

func (s *Server) nodeID() string {
	if s.node == nil {
		return ""
	}
	return s.node.id
}

func (s *Server) serveHealth(w http.ResponseWriter) {
	w.Header().Set("Cache-Control", "no-store")
	switch trouble := s.rooms.saver.failing(); {
	case s.closed.Load():
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case !s.serving():
		http.Error(w, "can't renew this node's lease in the database: see the log", http.StatusServiceUnavailable)
	case errors.Is(trouble, errStuck):
		http.Error(w, trouble.Error(), http.StatusServiceUnavailable)
	case trouble != nil:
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

// goAside runs something that Close waits for, unless that has begun.
func (s *Server) goAside(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed.Load() {
		s.running.Go(do)
	}
}

// blind returns a stand-in for a text that should not be stored or shown. It is the same on every node.
func (s *Server) blind(kind, text string) string {
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte(kind + "\x00" + text))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
