package signal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/platform/domain"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/ice"
	"github.com/hindsight-netplay/hindsight/signal/internal/ladder"
)

// Config describes a [Server]. The zero value works.
type Config struct {
	// DataDir is the folder of the database, created if need be. With none,
	// accounts and rooms end with the server.
	DataDir string
	// Database, if set, is the URL of a PostgreSQL database to use instead. All servers that
	// share one are a single service, and Node says how they reach each other.
	Database string
	Node     Node

	// Secret, if set, must be known to everyone who connects. OperatorSecret, if
	// set, makes an operator of whoever proves to know it. Neither is ever sent.
	Secret, OperatorSecret string
	// NoGuests admits only accounts. NoRegistration leaves making them to the host.
	NoGuests, NoRegistration bool
	// Login takes a site's own members. MembersOnly admits nobody else.
	Login       Login
	MembersOnly bool
	// NoRoomList keeps every room private.
	NoRoomList bool
	// NoChat turns chat off in every room.
	NoChat bool
	// CheckRegistration, if set, may refuse a new account. The player is shown
	// the text of its error. It is called from many goroutines.
	CheckRegistration func(Registration) error

	// OnResult, if set, gets each result at least once: one for which it returns an error
	// comes again later, also after a restart. It is called from many goroutines, and its
	// context ends after 15 s. [Webhook] makes one.
	OnResult func(context.Context, Result) error

	// Referees simulate their games' matches again. Without one, a result is the players' word.
	Referees []Referee
	// NoLadder keeps no ratings or best scores.
	NoLadder bool
	// PublicURL is where this handler is reached, for the links to replays. ReplayPages has the page that
	// plays them, by the game's ID without its version, or under "" for any game.
	PublicURL   string
	ReplayPages map[string]string

	// AllowedOrigins are the other sites whose pages may connect, such as
	// "https://example.com" or "https://*.example.com". The default is any.
	AllowedOrigins []string
	// TrustedProxies are the addresses whose X-Forwarded-For header is believed.
	TrustedProxies []netip.Prefix

	// RelayOnly forbids direct links, so that players don't learn each other's
	// addresses.
	RelayOnly bool
	// TURN gives players STUN and TURN servers. The default is none.
	TURN TURN
	// Limits bound what clients may use.
	Limits Limits

	// Page, if set, serves every path that is not one of the server's own.
	Page http.Handler
	// Logger gets no secrets, tokens or room codes. The default logs nothing.
	Logger *slog.Logger

	tuning tuning
}

// Login says which JSON Web Tokens log a site's members in: see docs/members.md.
type Login struct {
	// Secret checks those by HS256. KeysURL is that of a JSON Web Key Set, for those by a public key.
	Secret, KeysURL string
	// Audience is what their claim aud must have. The default is "hindsight".
	Audience string
}

// Referee returns a program that `hindsight referee` has built. It is called every few seconds, and may wait until there is one.
type Referee func(context.Context) (RefereeProgram, error)

// RefereeProgram is a file to run, and any variables that it needs. It gets none of the server's.
type RefereeProgram struct {
	Path string
	Env  []string
}

// Node is where the other servers on a [Config.Database] reach this one. Their links always use TLS.
type Node struct {
	// Listen is a TCP address, such as ":7946". The default is any free port.
	Listen string
	// URL, such as "tls://10.0.0.5:7946", defaults to that address, on the machine's own network.
	URL string
}

// Registration is a player's request for a new account.
type Registration struct {
	// Name is as other players would see it. It may yet turn out to be taken.
	Name string
	// Address is the player's, or that of a proxy that is not trusted.
	Address netip.Addr
}

// TURN says which STUN and TURN servers players are given. The zero value gives
// none: players then connect directly on a LAN, and otherwise by the WebSocket.
type TURN struct {
	// Listen, such as ":3478", turns on the built-in server at that UDP address.
	// If it can't be opened, that is logged and all else goes on.
	Listen string
	// PublicAddress is the IPv4 address or host name at which players reach the
	// built-in server. The default is the host that they reached the socket at, or
	// with a Database the machine's own address.
	PublicAddress string
	// MinPort and MaxPort bound the ports that it relays on. The default is 49152
	// to 65535.
	MinPort, MaxPort uint16
	// AllowedTargets are ranges that it may relay to although they are private.
	AllowedTargets []netip.Prefix

	// URLs name outside servers, such as "turn:turn.example.com:3478". Secret is
	// what they check credentials against: static-auth-secret, in coturn.
	URLs   []string
	Secret string
}

// Limits bound what clients may use. A zero field takes its default, which
// suffices for 50 players behind one address. An IPv6 /64 counts as one address.
type Limits struct {
	// Connections defaults to 20,000, and ConnectionsPerAddress to 256.
	Connections, ConnectionsPerAddress int
	// Rooms defaults to 10,000, and RoomsPerAddress to 128.
	Rooms, RoomsPerAddress int
	// RelayBytesPerSecond bounds what one member has relayed by the WebSocket,
	// and again by TURN. It defaults to 2 MiB.
	RelayBytesPerSecond int
	// SnapshotStorageBytes bounds the memory for all snapshots, of which one
	// address's rooms may take a quarter of what others leave. It defaults to 512 MiB.
	SnapshotStorageBytes int
	// Results is how many of the latest are kept, besides those that OnResult has yet to
	// take. It defaults to 100,000.
	Results int
	// Replays are kept for ReplayDays, which defaults to 30. Past ReplayStorageBytes, which
	// defaults to 1 GiB, the oldest go.
	ReplayDays, ReplayStorageBytes int
}

// tuning is what tests shrink.
type tuning struct {
	heartbeat, challengeTimeout, loginTimeout time.Duration
	// lease is how long a node's lasts. It is renewed after a third of that.
	lease      time.Duration
	iterations int
}

// sweep is how often the server does what depends on time.
func (t tuning) sweep() time.Duration { return t.heartbeat / 10 }

// ping is the longest that the server stays silent. A node's is short, so that its clients
// and the balancer notice if it freezes.
func (c *Config) ping() time.Duration {
	if c.Database == "" {
		return c.tuning.heartbeat
	}
	return c.tuning.heartbeat * 3 / 10
}

func (c Config) withDefaults() (Config, error) {
	for _, limit := range []struct {
		name            string
		value           *int
		fallback, least int
	}{
		{"connections", &c.Limits.Connections, 20_000, 1},
		{"connections per address", &c.Limits.ConnectionsPerAddress, 256, 1},
		{"rooms", &c.Limits.Rooms, 10_000, 1},
		{"rooms per address", &c.Limits.RoomsPerAddress, 128, 1},
		{"relayed bytes a second", &c.Limits.RelayBytesPerSecond, 2 << 20, 16 << 10},
		{"snapshot storage", &c.Limits.SnapshotStorageBytes, 512 << 20, 1},
		{"results", &c.Limits.Results, 100_000, 1},
		{"days of replays", &c.Limits.ReplayDays, 30, 1},
		{"replay storage", &c.Limits.ReplayStorageBytes, 1 << 30, 1},
	} {
		if *limit.value = cmp.Or(*limit.value, limit.fallback); *limit.value < limit.least {
			return c, fmt.Errorf("the limit on %s is %d: make it at least %d", limit.name, *limit.value, limit.least)
		}
	}
	if c.Database = strings.TrimSpace(c.Database); c.Database == "" && c.Node != (Node{}) {
		return c, errors.New("nodes need a PostgreSQL database to share: set --database, or drop the node's address")
	}
	for _, secret := range []*string{&c.Secret, &c.OperatorSecret, &c.TURN.Secret, &c.Login.Secret, &c.Login.KeysURL, &c.Login.Audience} {
		*secret = strings.TrimSpace(*secret)
	}
	if c.Secret != "" && c.Secret == c.OperatorSecret {
		return c, errors.New("the operators' secret is the same as the players': choose another")
	}
	if c.Secret != "" && c.Secret == c.Login.Secret {
		return c, errors.New("the login secret is the same as the players', so any player could make tokens: choose another")
	}
	if c.MembersOnly && c.Login.Secret == "" && c.Login.KeysURL == "" {
		return c, errors.New("nobody could be a member: set --login-secret or --login-keys too")
	}
	c.NoGuests, c.NoRegistration = c.NoGuests || c.MembersOnly, c.NoRegistration || c.MembersOnly
	c.TURN.MinPort, c.TURN.MaxPort = cmp.Or(c.TURN.MinPort, 49152), cmp.Or(c.TURN.MaxPort, 65535)
	c.TURN.PublicAddress = domain.ASCII(c.TURN.PublicAddress)
	if c.Page == nil {
		c.Page = http.NotFoundHandler()
	}
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.tuning = tuning{
		heartbeat:        cmp.Or(c.tuning.heartbeat, 10*time.Second),
		challengeTimeout: cmp.Or(c.tuning.challengeTimeout, 10*time.Second),
		loginTimeout:     cmp.Or(c.tuning.loginTimeout, 5*time.Minute),
		lease:            cmp.Or(c.tuning.lease, 6*time.Second),
		iterations:       cmp.Or(c.tuning.iterations, auth.Iterations),
	}
	return c, cmp.Or(ice.Config(c.TURN).Validate(), auth.Site(c.Login).Validate(), c.links().Validate())
}

func (c *Config) links() ladder.Links { return ladder.Links{Server: c.PublicURL, Pages: c.ReplayPages} }
