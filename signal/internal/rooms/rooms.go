// Package rooms runs the rooms of one server. It gives each hub.Room its lock, its clock and its
// sockets, saves it, and offers it to strangers. It knows of other servers only as a [Host].
package rooms

import (
	"net/netip"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
	"github.com/hindsight-netplay/hindsight/signal/internal/monitor"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
	"github.com/hindsight-netplay/hindsight/signal/internal/work"
)

const (
	// JSON may spell a byte with six, and a signal must fit in a message even so.
	MaxSignalBytes = 10 << 10
	// Snapshots that one member fetches or shares.
	SnapshotBurst, snapshotsPerSecond = 20, 1
	// snapshotParts is the part of the free storage that one address's rooms may take.
	snapshotParts = 4
	// One address may relay as much as so many busy members.
	relayMembersPerAddress = 16

	credentialLife = time.Hour
)

// Host is a server's place in its service.
type Host interface {
	// ID is empty for a server that is alone. That goes on without its disk, since nobody can take its rooms.
	ID() string
	// Serving reports whether it may admit members and grant terms.
	Serving() bool
	// Parted passes a call of [Registry.AddPartings] on to the others. It does not block.
	Parted(pairs []uint64)
}

// Config is what rooms need of a server.
type Config struct {
	Host    Host
	Store   *store.Store
	Key     auth.Key
	Monitor *monitor.Monitor
	Work    *work.Group
	Notary  *docket.Notary
	// ICE returns the servers for a member who reached the socket at a host.
	ICE func(member, host string, expires time.Time) *proto.ICE
	// Refereed reports whether there is a referee for some rules. It does not block.
	Refereed func(rules string) bool
	// Banned is told of each account that an [Operation] bans.
	Banned func(account int64, spared uint64)

	RelayOnly, NoRoomList, NoChat bool
	// These are of signal.Limits. Crowd multiplies the rates of one address.
	Rooms, RoomsPerAddress, SnapshotStorageBytes, RelayBytesPerSecond, Crowd int
}

// env is what all rooms share. Each part of it has its own lock, which comes after a room's.
type env struct {
	Config
	alone   bool
	started time.Time

	roomQuota, snapshots *limits.Quota[string] // by a room's owner
	relay                *limits.Throttle[netip.Addr]

	saver    *saver
	partings partings
	// aliases has each room's own code, by those that strangers know.
	aliases sync.Map
}

func newEnv(c Config) *env {
	relay := c.Crowd * c.RelayBytesPerSecond * relayMembersPerAddress
	return &env{
		Config: c, alone: c.Host.ID() == "", started: time.Now(),
		roomQuota: limits.NewQuota[string](c.Rooms, c.RoomsPerAddress),
		snapshots: limits.NewSlidingQuota[string](c.SnapshotStorageBytes, snapshotParts),
		relay:     limits.NewThrottle[netip.Addr](relay*limits.BurstSeconds, float64(relay)),
	}
}

// clock returns the time as a hub.Room wants it.
func (e *env) clock(now time.Time) time.Duration { return now.Sub(e.started) }

func (e *env) serving() bool { return !e.Work.Stopped() && e.Host.Serving() }
