// Package cluster finds the server that has a room, and leads a client there. One server or many
// is the same [Service].
package cluster

import (
	"time"

	"github.com/hindsight-netplay/hindsight/signal/internal/monitor"
	"github.com/hindsight-netplay/hindsight/signal/internal/operator"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
	"github.com/hindsight-netplay/hindsight/signal/internal/work"
)

// Service is all the servers on one database, as one of them sees it. It is safe for concurrent use.
type Service interface {
	rooms.Host
	// Start comes before the methods below it. connections counts this server's.
	Start(here *rooms.Registry, connections func() int) error
	// Runs reports whether the server with an ID does, and Uptime for how long this one has been reachable.
	Runs(id string) bool
	Uptime() time.Duration

	// Resolve returns the own code of the room that a code leads to, or "".
	Resolve(code string) (string, error)
	// Join puts a client in the room of its code, a stranger's room, or a new one.
	Join(*rooms.Applicant, rooms.Line) (rooms.Place, error)
	Operate(rooms.Operation) error
	PublicRooms(game string) []rooms.Entry
	Survey() operator.Survey
	// Close hands the rooms over, once they are saved.
	Close() error
}

// Config is what a service needs of a server.
type Config struct {
	Store   *store.Store
	Monitor *monitor.Monitor
	Work    *work.Group
	// Sweep is how often it does what depends on time.
	Sweep time.Duration

	// The rest is for a node. Listen and URL are those of signal.Node, and Lease is how long its lease lasts.
	Listen, URL string
	Lease       time.Duration
}

// lone is a server that has its database to itself.
type lone struct {
	Config
	started     time.Time
	rooms       *rooms.Registry
	connections func() int
}

// Alone returns the service of such a server.
func Alone(config Config) Service { return &lone{Config: config, started: time.Now()} }

func (l *lone) Start(here *rooms.Registry, connections func() int) error {
	l.rooms, l.connections = here, connections
	stored, err := l.Store.Rooms()
	if err != nil {
		return err
	}
	for _, saved := range stored {
		here.Restore(saved)
	}
	l.Work.Repeat(l.Sweep, func(time.Time) { here.Pair(func(rooms.Seeker) bool { return false }) })
	return nil
}

func (*lone) ID() string       { return "" }
func (*lone) Serving() bool    { return true }
func (*lone) Parted([]uint64)  {}
func (*lone) Runs(string) bool { return false }
func (*lone) Close() error     { return nil }

func (l *lone) Uptime() time.Duration                 { return time.Since(l.started) }
func (l *lone) Resolve(code string) (string, error)   { return l.rooms.Resolve(code), nil }
func (l *lone) Operate(op rooms.Operation) error      { return l.rooms.Operate(op) }
func (l *lone) PublicRooms(game string) []rooms.Entry { return l.rooms.Listings()[game] }

func (l *lone) Join(a *rooms.Applicant, client rooms.Line) (rooms.Place, error) {
	return l.rooms.Admit(a, client)
}

func (l *lone) Survey() operator.Survey {
	return operator.Survey{Rooms: l.rooms.Describe(), Connections: l.connections(), Nodes: 1}
}
