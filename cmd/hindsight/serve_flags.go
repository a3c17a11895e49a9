package main

import (
	"errors"
	"log/slog"
	"os"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal"
)

type serveCmd struct {
	Listen    string `env:"HINDSIGHT_LISTEN" placeholder:"ADDR" help:"Address to serve on. Default :8080, or :443 with --auto-tls."`
	PublicURL webURL `env:"HINDSIGHT_PUBLIC_URL" placeholder:"URL" help:"Where players reach this server. Invites start with it."`
	databaseFlags

	NodeListen string `group:"Several servers" env:"HINDSIGHT_NODE_LISTEN" placeholder:"ADDR" help:"TCP address for the other nodes on a --database. Default any free port."`
	NodeURL    string `group:"Several servers" env:"HINDSIGHT_NODE_URL" placeholder:"URL" help:"Where they reach that. Default this machine's own address."`

	Game   string `group:"Game" env:"HINDSIGHT_GAME" placeholder:"PKG" help:"Compile and serve this game, and again when it changes."`
	Source string `group:"Game" env:"HINDSIGHT_SOURCE" placeholder:"DIR" help:"Hindsight's source, to compile the demo from if it is not built in."`
	NoPage bool   `group:"Game" env:"HINDSIGHT_NO_PAGE" help:"Serve no game: only signalling, for pages hosted elsewhere."`

	Secret         string   `group:"Access" env:"HINDSIGHT_SECRET" placeholder:"S" help:"Admit only those who know this."`
	OperatorSecret string   `group:"Access" env:"HINDSIGHT_OPERATOR_SECRET" placeholder:"S" help:"Make an operator of whoever knows this."`
	NoGuests       bool     `group:"Access" env:"HINDSIGHT_NO_GUESTS" help:"Admit only accounts."`
	NoRegistration bool     `group:"Access" env:"HINDSIGHT_NO_REGISTRATION" help:"Let nobody make an account."`
	NoRoomList     bool     `group:"Access" env:"HINDSIGHT_NO_ROOM_LIST" help:"Keep every room private."`
	NoChat         bool     `group:"Access" env:"HINDSIGHT_NO_CHAT" help:"Turn chat off."`
	AllowOrigin    []string `group:"Access" env:"HINDSIGHT_ALLOW_ORIGIN" placeholder:"ORIGIN" help:"Other sites whose pages may connect. Default any."`
	AllowEmbed     []string `group:"Access" env:"HINDSIGHT_ALLOW_EMBED" placeholder:"ORIGIN" help:"Sites that may embed the page. Default any."`

	LoginSecret   string `group:"A site's members" env:"HINDSIGHT_LOGIN_SECRET" placeholder:"S" help:"Log in whoever has a JWT that is signed with this, by HS256."`
	LoginKeys     string `group:"A site's members" env:"HINDSIGHT_LOGIN_KEYS" placeholder:"URL" help:"The same, by a key of the set at this address."`
	LoginAudience string `group:"A site's members" env:"HINDSIGHT_LOGIN_AUDIENCE" placeholder:"TEXT" help:"What their claim aud must have. Default hindsight."`
	MembersOnly   bool   `group:"A site's members" env:"HINDSIGHT_MEMBERS_ONLY" help:"Admit nobody else."`

	Referee       []string `group:"Results" env:"HINDSIGHT_REFEREE" placeholder:"FILE" help:"Verify a game's matches with this program, from hindsight referee."`
	ReplayPage    []string `group:"Results" env:"HINDSIGHT_REPLAY_PAGE" placeholder:"[GAME=]URL" help:"The game's page, for links to replays. Default the server's own."`
	NoLadder      bool     `group:"Results" env:"HINDSIGHT_NO_LADDER" help:"Keep no ratings or best scores."`
	ResultsURL    string   `group:"Results" env:"HINDSIGHT_RESULTS_URL" placeholder:"URL" help:"Post each match's result here."`
	ResultsSecret string   `group:"Results" env:"HINDSIGHT_RESULTS_SECRET" placeholder:"S" help:"Sign them with this: whsec_ and 24 or more random bytes in base64."`

	tlsFlags
	TrustedProxy []ipRange `group:"TLS and proxies" env:"HINDSIGHT_TRUSTED_PROXY" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed."`

	TurnListen  string    `group:"STUN and TURN" env:"HINDSIGHT_TURN_LISTEN" placeholder:"ADDR" help:"UDP address of the built-in server, or off. Default :3478, or off with --turn-url."`
	TurnAddress string    `group:"STUN and TURN" env:"HINDSIGHT_TURN_ADDRESS" placeholder:"HOST" help:"Its public IPv4 address or name. Default the host of --public-url."`
	TurnPorts   portRange `group:"STUN and TURN" env:"HINDSIGHT_TURN_PORTS" placeholder:"MIN-MAX" help:"UDP ports that it relays on. Default 49152-65535."`
	TurnAllow   []ipRange `group:"STUN and TURN" env:"HINDSIGHT_TURN_ALLOW" placeholder:"CIDR" help:"Private ranges that it may relay to."`
	TurnURL     []string  `group:"STUN and TURN" env:"HINDSIGHT_TURN_URL" placeholder:"URL" help:"Outside servers, such as turn:example.com:3478."`
	TurnSecret  string    `group:"STUN and TURN" env:"HINDSIGHT_TURN_SECRET" placeholder:"S" help:"Their shared secret (static-auth-secret in coturn)."`
	RelayOnly   bool      `group:"STUN and TURN" env:"HINDSIGHT_RELAY_ONLY" help:"Forbid direct links, to hide players' addresses from each other."`

	MaxConnections           limit    `group:"Limits" env:"HINDSIGHT_MAX_CONNECTIONS" placeholder:"N" help:"Default 20000."`
	MaxConnectionsPerAddress limit    `group:"Limits" env:"HINDSIGHT_MAX_CONNECTIONS_PER_ADDRESS" placeholder:"N" help:"Default 256."`
	MaxRooms                 limit    `group:"Limits" env:"HINDSIGHT_MAX_ROOMS" placeholder:"N" help:"Default 10000."`
	MaxRoomsPerAddress       limit    `group:"Limits" env:"HINDSIGHT_MAX_ROOMS_PER_ADDRESS" placeholder:"N" help:"Default 128."`
	MaxRelayRate             byteSize `group:"Limits" env:"HINDSIGHT_MAX_RELAY_RATE" placeholder:"SIZE" help:"Relayed for one member in a second. Default 2MiB."`
	MaxSnapshotStorage       byteSize `group:"Limits" env:"HINDSIGHT_MAX_SNAPSHOT_STORAGE" placeholder:"SIZE" help:"Memory for the snapshots of rooms. Default 512MiB."`
	MaxResults               limit    `group:"Limits" env:"HINDSIGHT_MAX_RESULTS" placeholder:"N" help:"Results of matches to keep. Default 100000."`
	MaxReplayDays            limit    `group:"Limits" env:"HINDSIGHT_MAX_REPLAY_DAYS" placeholder:"N" help:"How long replays are kept. Default 30."`
	MaxReplayStorage         byteSize `group:"Limits" env:"HINDSIGHT_MAX_REPLAY_STORAGE" placeholder:"SIZE" help:"Room for them in the database. Default 1GiB."`

	MetricsListen string     `group:"Monitoring" env:"HINDSIGHT_METRICS_LISTEN" placeholder:"ADDR" help:"Serve Prometheus metrics here, such as 127.0.0.1:9090."`
	LogLevel      slog.Level `group:"Monitoring" env:"HINDSIGHT_LOG_LEVEL" placeholder:"LEVEL" help:"debug, info, warn or error. Default info."`
	LogJSON       bool       `group:"Monitoring" env:"HINDSIGHT_LOG_JSON" help:"Log one JSON object a line."`
}

// check refuses flags that contradict each other, or that would do nothing.
func (c *serveCmd) check() error {
	switch {
	case c.Data == "":
		return errors.New("--data is empty: name a folder for the database")
	case c.NoPage && c.Game != "":
		return errors.New("--game asks for a page and --no-page for none: drop one")
	case c.TurnSecret != "" && len(c.TurnURL) == 0:
		return errors.New("--turn-secret is for an outside server: name that in --turn-url, or drop the secret")
	case (c.ResultsURL == "") != (c.ResultsSecret == ""):
		return errors.New("--results-url and --results-secret go together: make a secret with `echo whsec_$(openssl rand -base64 32)`")
	case c.AcmeURL != "" && !c.AutoTLS:
		return errors.New("--acme-url is for automatic certificates: add --auto-tls, or drop it")
	}
	return nil
}

func (c *serveCmd) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogJSON {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

func (c *serveCmd) signalConfig() (config signal.Config, err error) {
	config = signal.Config{
		DataDir: c.Data, Database: c.Database, Node: signal.Node{Listen: c.NodeListen, URL: c.NodeURL},
		Secret: c.Secret, OperatorSecret: c.OperatorSecret,
		NoGuests: c.NoGuests, NoRegistration: c.NoRegistration, NoRoomList: c.NoRoomList, NoChat: c.NoChat, RelayOnly: c.RelayOnly,
		Login: signal.Login{Secret: c.LoginSecret, KeysURL: c.LoginKeys, Audience: c.LoginAudience}, MembersOnly: c.MembersOnly,
		NoLadder: c.NoLadder, ReplayPages: map[string]string{},
		AllowedOrigins: c.AllowOrigin, TrustedProxies: prefixes(c.TrustedProxy),
		TURN: signal.TURN{
			Listen: strings.TrimSpace(c.TurnListen), PublicAddress: strings.TrimSpace(c.TurnAddress),
			MinPort: c.TurnPorts.min, MaxPort: c.TurnPorts.max, AllowedTargets: prefixes(c.TurnAllow),
			URLs: c.TurnURL, Secret: c.TurnSecret,
		},
		Limits: signal.Limits{
			Connections: int(c.MaxConnections), ConnectionsPerAddress: int(c.MaxConnectionsPerAddress),
			Rooms: int(c.MaxRooms), RoomsPerAddress: int(c.MaxRoomsPerAddress),
			RelayBytesPerSecond: int(c.MaxRelayRate), SnapshotStorageBytes: int(c.MaxSnapshotStorage), Results: int(c.MaxResults),
			ReplayDays: int(c.MaxReplayDays), ReplayStorageBytes: int(c.MaxReplayStorage),
		},
	}
	if len(config.AllowedOrigins) > 0 && c.PublicURL.Host != "" { // A proxy may hide that this is the page's own.
		config.AllowedOrigins = append(config.AllowedOrigins, c.PublicURL.String())
	}
	switch turn := &config.TURN; {
	case strings.EqualFold(turn.Listen, "off"):
		turn.Listen = ""
	case turn.Listen == "" && len(turn.URLs) == 0:
		turn.Listen = ":3478"
	}
	// With several nodes, the public URL leads to the balancer.
	if host := c.PublicURL.Hostname(); config.TURN.PublicAddress == "" && c.Database == "" && !strings.Contains(host, ":") {
		config.TURN.PublicAddress = host
	}
	for _, page := range c.ReplayPage {
		if game, address, named := strings.Cut(strings.TrimSpace(page), "="); named && !strings.Contains(game, "://") {
			config.ReplayPages[proto.Series(game)] = address
		} else {
			config.ReplayPages[""] = strings.TrimSpace(page)
		}
	}
	if config.Referees, err = c.referees(); err == nil && c.ResultsURL != "" {
		config.OnResult, err = signal.Webhook(c.ResultsURL, c.ResultsSecret)
	}
	return config, err
}
