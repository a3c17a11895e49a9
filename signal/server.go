package signal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/accounts"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/cluster"
	"github.com/hindsight-netplay/hindsight/signal/internal/gateway"
	"github.com/hindsight-netplay/hindsight/signal/internal/ice"
	"github.com/hindsight-netplay/hindsight/signal/internal/ladder"
	"github.com/hindsight-netplay/hindsight/signal/internal/monitor"
	"github.com/hindsight-netplay/hindsight/signal/internal/operator"
	"github.com/hindsight-netplay/hindsight/signal/internal/referee"
	"github.com/hindsight-netplay/hindsight/signal/internal/results"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
	"github.com/hindsight-netplay/hindsight/signal/internal/work"
)

// Server is a signalling server. It is safe for concurrent use.
type Server struct {
	config  Config
	closing sync.Once
	// undo has what Close must do, in the order in which it was set up.
	undo []func() error

	// The parts, lowest first.
	work     *work.Group
	monitor  *monitor.Monitor
	store    *store.Store
	accounts *accounts.Accounts
	service  cluster.Service
	rooms    *rooms.Registry
	gateway  *gateway.Gateway
	ladder   ladder.Handler
}

// New opens the database, restores its rooms, and starts any built-in TURN
// server. The caller serves HTTP, and calls [Server.Close] at the end.
func New(config Config) (*Server, error) {
	config, err := config.withDefaults()
	if err != nil {
		return nil, err
	}
	origins, err := gateway.ParseOrigins(config.AllowedOrigins)
	if err != nil {
		return nil, err
	}
	s := &Server{config: config, work: work.NewGroup(), monitor: monitor.New(config.Logger)}
	if err = s.open(); err == nil {
		err = s.assemble(origins)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// open opens the database, and either has it alone or becomes one of its nodes.
func (s *Server) open() (err error) {
	c := &s.config
	if c.Database == "" && c.DataDir != "" {
		unlock, err := store.Lock(c.DataDir)
		if errors.Is(err, store.ErrInUse) {
			return fmt.Errorf("%w: give this one its own --data, or let both share PostgreSQL with --database", err)
		} else if err != nil {
			return err
		}
		s.undo = append(s.undo, unlock)
	}
	if c.Database == "" {
		s.store, err = store.Open(c.DataDir)
	} else {
		s.store, err = store.OpenPostgres(c.Database)
	}
	if err != nil {
		return err
	}
	s.undo = append(s.undo, s.store.Close)
	s.monitor.Counter("database_statements_total", "Statements sent to the database.", s.store.Statements)
	place := cluster.Config{
		Store: s.store, Monitor: s.monitor, Work: s.work, Sweep: c.tuning.sweep(), Listen: c.Node.Listen, URL: c.Node.URL, Lease: c.tuning.lease,
	}
	if s.service = cluster.Alone(place); c.Database != "" {
		s.service, err = cluster.Join(place)
	}
	return err
}

// assemble makes the other parts, and starts them.
func (s *Server) assemble(origins gateway.Origins) error {
	key, err := s.store.Key("decoy")
	if err != nil {
		return errors.Join(err, s.service.Close())
	}
	var (
		c, limits, sweep = &s.config, s.config.Limits, s.config.tuning.sweep()
		// The rates of one address grow with the crowd that the host allows behind it.
		crowd  = max(1, limits.ConnectionsPerAddress/256)
		notary = docket.NewNotary(key)
		bench  = s.newBench()
		relays *ice.Servers
	)
	s.accounts = accounts.New(s.accountsConfig(key))
	s.rooms = rooms.New(rooms.Config{
		Host: s.service, Store: s.store, Key: key, Monitor: s.monitor, Work: s.work, Notary: notary, Banned: s.accounts.EndBanned, Refereed: bench.Refereed,
		ICE: func(member, host string, expires time.Time) *proto.ICE {
			return relays.ForMember(member, host, expires)
		},
		RelayOnly: c.RelayOnly, NoRoomList: c.NoRoomList, NoChat: c.NoChat, Rooms: limits.Rooms, RoomsPerAddress: limits.RoomsPerAddress,
		SnapshotStorageBytes: limits.SnapshotStorageBytes, RelayBytesPerSecond: limits.RelayBytesPerSecond, Crowd: crowd,
	})
	relays = ice.Start(ice.Config(c.TURN), c.Database != "", limits.RelayBytesPerSecond, s.monitor, s.rooms.IsMember)
	s.gateway = gateway.New(gateway.Config{
		Accounts: s.accounts, Service: s.service, Results: s.startResults(notary, bench), Store: s.store, Key: key, Monitor: s.monitor, Work: s.work,
		Origins: origins, TrustedProxies: c.TrustedProxies, RelayOnly: c.RelayOnly, NoRoomList: c.NoRoomList, NoLadder: c.NoLadder,
		Connections: limits.Connections, ConnectionsPerAddress: limits.ConnectionsPerAddress, RelayBytesPerSecond: limits.RelayBytesPerSecond, Crowd: crowd,
		Ping: c.ping(), ChallengeTimeout: c.tuning.challengeTimeout, LoginTimeout: c.tuning.loginTimeout, SilenceTimeout: c.tuning.heartbeat * 7 / 2,
	})
	s.ladder = ladder.Handler{Store: s.store, Monitor: s.monitor, Links: c.links(), MayRead: s.gateway.MayRead, NoLadder: c.NoLadder, Secret: c.Secret}
	wait := func() error { s.work.Wait(); return nil }
	s.undo = append(s.undo, relays.Close, wait, s.service.Close, s.rooms.Close, s.gateway.Close)
	// Each has its own goroutine, so that no heartbeat waits for the disk or for another node.
	s.work.Repeat(c.ping()/10, s.gateway.Sweep)
	s.work.Repeat(sweep, s.rooms.Sweep)
	s.work.Repeat(sweep, s.accounts.Sweep)
	s.work.Repeat(sweep, relays.Sweep)
	return s.service.Start(s.rooms, s.gateway.Connections)
}

func (s *Server) accountsConfig(key []byte) accounts.Config {
	c := &s.config
	config := accounts.Config{
		Store: s.store, Key: key, Monitor: s.monitor, Shared: c.Database != "", Iterations: c.tuning.iterations,
		Secret: c.Secret, OperatorSecret: c.OperatorSecret, NoGuests: c.NoGuests, NoRegistration: c.NoRegistration,
		MembersOnly: c.MembersOnly, Site: auth.Site(c.Login),
	}
	if check := c.CheckRegistration; check != nil {
		config.CheckRegistration = func(name string, address netip.Addr) error { return check(Registration{name, address}) }
	}
	return config
}

func (s *Server) newBench() *results.Bench {
	config := results.BenchConfig{Hearings: s.store.Hearings, Alone: s.service.ID() == "", Monitor: s.monitor, Work: s.work, Sweep: s.config.tuning.sweep()}
	for _, ready := range s.config.Referees {
		config.Referees = append(config.Referees, func(ctx context.Context) (referee.Program, error) {
			program, err := ready(ctx)
			return referee.Program(program), err
		})
	}
	return results.NewBench(config)
}

func (s *Server) startResults(notary *docket.Notary, bench *results.Bench) *results.Desk {
	config := results.Config{
		Store: s.store, Notary: notary, Service: s.service, Monitor: s.monitor, Work: s.work, Keep: s.config.Limits.Results, Sweep: s.config.tuning.sweep(),
		Bench: bench, NoLadder: s.config.NoLadder,
		ReplayAge: time.Duration(s.config.Limits.ReplayDays) * 24 * time.Hour, ReplayBytes: s.config.Limits.ReplayStorageBytes,
	}
	if take := s.config.OnResult; take != nil {
		config.Announce = func(ctx context.Context, r store.Result) error { return take(ctx, resultOf(r, s.config.links())) }
	}
	return results.Start(config)
}

// ServeHTTP serves the socket, the health check, the operators' page, ladders, replays, and
// [Config.Page].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimPrefix(r.URL.Path, "/")
	file, isOperators := strings.CutPrefix(path, "operator/")
	switch {
	case path == "ws":
		s.gateway.ServeHTTP(w, r)
	case path == "healthz":
		s.serveHealth(w)
	case path == "ladder":
		s.ladder.ServeLadder(w, r)
	case strings.HasPrefix(path, ladder.ReplayFolder):
		s.ladder.ServeReplay(w, r, path)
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
func (s *Server) MetricsHandler() http.Handler { return s.monitor.Metrics() }

// Close saves the rooms, hands them over to any other nodes, tells clients to come back, and
// closes the database. Matches between players with a direct link go on meanwhile.
func (s *Server) Close() (err error) {
	s.closing.Do(func() {
		s.work.Stop() // From here on no room changes.
		for _, undo := range slices.Backward(s.undo) {
			err = errors.Join(err, undo())
		}
	})
	return err
}

func (s *Server) serveHealth(w http.ResponseWriter) {
	w.Header().Set("Cache-Control", "no-store")
	switch trouble := s.rooms.Trouble(); {
	case s.work.Stopped():
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case !s.service.Serving():
		http.Error(w, "can't renew this node's lease in the database: see the log", http.StatusServiceUnavailable)
	case errors.Is(trouble, rooms.ErrStuck):
		http.Error(w, trouble.Error(), http.StatusServiceUnavailable)
	case trouble != nil:
		http.Error(w, "can't write to the database: see the log", http.StatusServiceUnavailable)
	default:
		_, _ = io.WriteString(w, "ok\n")
	}
}
