// Package ice gives members their STUN and TURN servers, and runs the built-in one.
package ice

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/platform/domain"
	"github.com/hindsight-netplay/hindsight/internal/platform/lan"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/monitor"
	"github.com/hindsight-netplay/hindsight/signal/internal/turn"
)

// Config is signal.TURN.
type Config struct {
	Listen, PublicAddress string
	MinPort, MaxPort      uint16
	AllowedTargets        []netip.Prefix
	URLs                  []string
	Secret                string
}

// Servers are the STUN and TURN servers that members are given.
type Servers struct {
	config  Config
	builtIn *turn.Server // nil if off
	relay   netip.Addr
	// balanced is set if the host of a socket's URL may lead to another machine.
	balanced bool
}

// These are strict because a browser throws at a bad URL, and then has no WebRTC.
var (
	hostName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9.-]*$`)
	iceURL   = regexp.MustCompile(`^(stuns?:` + iceHost + `|turns?:` + iceHost + `(\?transport=(udp|tcp))?)$`)
)

const iceHost = `([a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(:\d+)?`

func cleanURL(text string) string {
	scheme, rest, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), ":")
	host, query, hasQuery := strings.Cut(rest, "?")
	if hasQuery {
		query = "?" + query
	}
	return scheme + ":" + domain.ASCII(host) + query
}

// Validate reports what is wrong, with the fix.
func (t Config) Validate() error {
	if t.MinPort > t.MaxPort {
		return fmt.Errorf("the TURN port range %d-%d is empty: put the lower port first", t.MinPort, t.MaxPort)
	}
	if t.PublicAddress != "" && !hostName.MatchString(t.PublicAddress) {
		return fmt.Errorf("%q can't be TURN's public address: give an IPv4 address or a host name, with no port", t.PublicAddress)
	}
	if _, _, err := net.SplitHostPort(t.Listen); t.Listen != "" && err != nil {
		return fmt.Errorf("%q is no address for TURN to listen on: write it like :3478", t.Listen)
	}
	for _, url := range t.URLs {
		if !iceURL.MatchString(cleanURL(url)) {
			return fmt.Errorf("%q is not a STUN or TURN server: write it like turn:example.com:3478", url)
		}
		if _, rest, _ := strings.Cut(cleanURL(url), ":"); !domain.SoundPort(strings.Split(rest, "?")[0]) {
			return fmt.Errorf("%q has no such port: ports go from 1 to 65535", url)
		}
		if strings.HasPrefix(cleanURL(url), "turn") && t.Secret == "" {
			return fmt.Errorf("%s needs the secret that it checks credentials against: set --turn-secret", url)
		}
	}
	return nil
}

// Start opens any built-in server. If that fails, it says so and does without.
func Start(config Config, balanced bool, bytesPerSecond int, log *monitor.Monitor, isMember func(string) bool) *Servers {
	ice := &Servers{config: config, balanced: balanced}
	if config.Listen == "" {
		return ice
	}
	var err error
	if ice.relay, err = config.relayAddress(); err != nil {
		log.Warn("can't look up the public address, so TURN relays only between its own clients: set --turn-address", "error", err)
	}
	ice.builtIn, err = turn.Listen(turn.Config{
		Listen: config.Listen, Relay: ice.relay, MinPort: config.MinPort, MaxPort: config.MaxPort,
		Own: lan.All(), Allowed: config.AllowedTargets,
		BytesPerSecond: bytesPerSecond, IsMember: isMember,
	})
	if err != nil {
		log.Warn("STUN and TURN are off, so players on different networks go through the WebSocket: free the port, or set --turn-listen", "error", err)
		return ice
	}
	log.Info("STUN and TURN are on", "port", ice.builtIn.Port(), "relay", ice.relay)
	log.Gauge("turn_allocations", "Relay ports in use.", ice.builtIn.Allocations)
	log.Counter("turn_bytes_total", "Bytes through relay ports, in and out.", func() int { return int(ice.builtIn.RelayedBytes()) })
	return ice
}

// relayAddress returns the public address if it has one, and else the machine's.
func (t Config) relayAddress() (netip.Addr, error) {
	own := cmp.Or(lan.Address(), netip.AddrFrom4([4]byte{127, 0, 0, 1}))
	if listen, err := netip.ParseAddrPort(t.Listen); err == nil && !listen.Addr().IsUnspecified() {
		own = listen.Addr()
	}
	if t.PublicAddress == "" {
		return own, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	found, err := net.DefaultResolver.LookupNetIP(ctx, "ip4", t.PublicAddress)
	if err != nil || found[0].Unmap().IsLoopback() { // Many machines give their own name that address.
		return own, err
	}
	return found[0].Unmap(), nil
}

// ForMember returns the servers for a member who reached the socket at host.
func (i *Servers) ForMember(member, host string, expires time.Time) *proto.ICE {
	ice := &proto.ICE{Servers: []proto.ICEServer{}}
	if i.builtIn != nil {
		if i.config.PublicAddress != "" || i.balanced {
			host = i.config.PublicAddress
		}
		if !hostName.MatchString(host) || lan.IsLoopback(host) { // Browsers gather nothing on loopback.
			host = i.relay.String()
		}
		at := host + ":" + strconv.Itoa(int(i.builtIn.Port()))
		relay := proto.ICEServer{URLs: []string{"turn:" + at + "?transport=udp"}}
		relay.Username, relay.Credential = i.builtIn.Credentials(member, expires)
		ice.Servers = append(ice.Servers, proto.ICEServer{URLs: []string{"stun:" + at}}, relay)
	}
	for _, url := range i.config.URLs {
		server := proto.ICEServer{URLs: []string{cleanURL(url)}}
		if strings.HasPrefix(server.URLs[0], "turn") {
			server.Username, server.Credential = turn.Credentials(i.config.Secret, member, expires)
		}
		ice.Servers = append(ice.Servers, server)
	}
	return ice
}

// Sweep closes the relay ports that have expired.
func (i *Servers) Sweep(now time.Time) {
	if i.builtIn != nil {
		i.builtIn.Sweep(now)
	}
}

// Close closes the built-in server.
func (i *Servers) Close() error {
	if i.builtIn == nil {
		return nil
	}
	return i.builtIn.Close()
}
