package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// These tests build a small internet out of network namespaces:
//
//	home 1 ── router 1 ── the server's machine ── router 2 ── home 2

const publicAddress = "203.0.113.1"

// A machine is a network namespace, kept alive by an idle process.
type machine struct {
	tb  testing.TB
	pid string
}

func newMachine(tb testing.TB) machine {
	tb.Helper()
	idle := exec.Command("sleep", "600")
	idle.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	m := machine{tb, strconv.Itoa(testenv.Start(tb, idle).Cmd.Process.Pid)}
	m.sh("ip link set lo up; echo 1 >/proc/sys/net/ipv4/ip_forward")
	return m
}

// command returns a command that runs on the machine.
func (m machine) command(cmd *exec.Cmd) *exec.Cmd {
	there := exec.Command("nsenter", append([]string{"--net", "--target", m.pid, cmd.Path}, cmd.Args[1:]...)...)
	there.Env = append(cmd.Environ(), "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	return there
}

func (m machine) sh(script string) string {
	m.tb.Helper()
	return succeeds(m.tb, m.command(exec.Command("sh", "-ec", script)))
}

// attach returns a new machine at subnet.2, whose gateway is m at subnet.1.
func (m machine) attach(subnet string) machine {
	m.tb.Helper()
	below := newMachine(m.tb)
	m.sh(fmt.Sprintf(`ip link add to%[1]s type veth peer name up0 netns %[1]s
		ip address add %[2]s.1/24 dev to%[1]s; ip link set to%[1]s up`, below.pid, subnet))
	below.sh(fmt.Sprintf(`ip address add %[1]s.2/24 dev up0; ip link set up0 up; ip route add default via %[1]s.1`, subnet))
	return below
}

// The two kinds of NAT. The first keeps a socket's port for all destinations, as
// most home routers do; the second draws a new one for each.
const (
	coneNAT      = "masquerade"
	symmetricNAT = "masquerade fully-random"
)

type internet struct {
	server         machine
	routers, homes [2]machine
}

func newInternet(tb testing.TB, nat string) (n internet) {
	tb.Helper()
	testenv.NeedPrivate(tb)
	testenv.Need(tb, "nft", "install nftables")
	testenv.Need(tb, "nsenter", "install util-linux")
	n.server = newMachine(tb)
	// Like a floating address, this is not the one that the kernel would send from.
	n.server.sh("ip address add " + publicAddress + "/32 dev lo")
	// The rest of the world swallows packets. With no route at all, sending to a
	// player's private address would be an error, at which coturn ends the session.
	n.server.sh("ip link add world type veth peer name void; ip link set world up; ip link set void up; ip route add default dev world")
	for i, subnet := range []string{"192.0.2", "198.51.100"} {
		n.routers[i] = n.server.attach(subnet)
		n.homes[i] = n.routers[i].attach(fmt.Sprint("192.168.", i+1))
		n.routers[i].sh(`nft 'table ip router {
			chain out { type nat hook postrouting priority srcnat; oifname "up0" ` + nat + `; }
			chain in { type filter hook input priority filter; iifname "up0" drop; }
			chain through { type filter hook forward priority filter; iifname "up0" ct state new drop; }
		}'`)
	}
	return n
}

func (n internet) block(protocol string) {
	for _, router := range n.routers {
		router.sh("nft insert rule ip router through meta l4proto " + protocol + " drop")
	}
}

// duel is a bot in each home, in one match.
type duel struct {
	tb   testing.TB
	bots [2]*testenv.Process
}

func (n internet) startDuel(flags ...string) (d duel) {
	tb := n.server.tb
	tb.Helper()
	const url = "http://" + publicAddress + ":8080/"
	serving(tb, n.server.command(hindsight(append([]string{"serve", "--no-page", "--data", tb.TempDir(), "--public-url", url}, flags...)...)))
	d.tb = tb
	d.bots[0] = testenv.Start(tb, n.homes[0].command(hindsight("bot", url, "--players=2", "--json")))
	d.bots[1] = testenv.Start(tb, n.homes[1].command(hindsight("bot", d.bots[0].AwaitOutput(`"link":"([^"]+)"`), "--json")))
	return d
}

// progress returns what a bot last reported.
func (d duel) progress(bot *testenv.Process) ui.Status {
	var latest struct{ Progress ui.Status }
	for line := range strings.Lines(bot.Stdout.String()) {
		if strings.HasPrefix(line, `{"progress"`) && strings.HasSuffix(line, "\n") {
			testenv.Check(d.tb, json.Unmarshal([]byte(line), &latest))
		}
	}
	return latest.Progress
}

// playsBy waits until both bots use a route, and agree on a frame still to come.
func (d duel) playsBy(route ui.Route) {
	tb := d.tb
	tb.Helper()
	frame := (d.progress(d.bots[0]).Frame/60 + 3) * 60 // A report is up to a second old.
	for _, bot := range d.bots {
		testenv.Eventually(tb, fmt.Sprintf("frame %d by the route %q", frame, route), func() bool {
			s := d.progress(bot)
			return len(s.Peers) == 1 && s.Peers[0].Route == route && s.Checksums[frame] != ""
		})
	}
	if a, b := d.progress(d.bots[0]), d.progress(d.bots[1]); a.Checksums[frame] != b.Checksums[frame] || a.Desyncs+b.Desyncs > 0 {
		tb.Errorf("the bots differ:\n%+v\n%+v", a, b)
	}
}

// playsWithoutTheSocket shows that the route is the real one, and not just its label.
func (n internet) playsWithoutTheSocket(d duel, route ui.Route) {
	n.server.tb.Helper()
	d.playsBy(route)
	n.block("tcp")
	d.playsBy(route)
}

func TestRouteIsDirectThroughConeNATs(t *testing.T) {
	t.Parallel()
	n := newInternet(t, coneNAT)
	d := n.startDuel()
	d.playsBy(ui.Direct)
	n.server.sh(`nft 'table ip server { chain in { type filter hook input priority filter; policy drop; }; }'`)
	d.playsBy(ui.Direct) // with neither the socket nor TURN
}

func TestRouteIsTURNThroughSymmetricNATs(t *testing.T) {
	t.Parallel()
	n := newInternet(t, symmetricNAT)
	n.playsWithoutTheSocket(n.startDuel(), ui.TURN)
}

func TestRouteIsTheSocketWithUDPBlocked(t *testing.T) {
	t.Parallel()
	n := newInternet(t, coneNAT)
	n.block("udp")
	n.startDuel().playsBy(ui.Relay)
}

func TestRouteFallsBackWhenUDPStopsMidMatch(t *testing.T) {
	t.Parallel()
	n := newInternet(t, coneNAT)
	d := n.startDuel()
	d.playsBy(ui.Direct)
	n.block("udp")
	d.playsBy(ui.Relay)
}

// The player's own address and their router's both change, as on leaving the house.
func TestPlayerKeepsTheSeatOnAnotherNetwork(t *testing.T) {
	t.Parallel()
	n := newInternet(t, coneNAT)
	d := n.startDuel()
	d.playsBy(ui.Direct)
	const move = `ip address flush dev up0; ip address add %[1]s.3/24 dev up0; ip route replace default via %[1]s.1`
	n.routers[1].sh(fmt.Sprintf(move, "198.51.100"))
	n.homes[1].sh(fmt.Sprintf(move, "192.168.2"))
	d.playsBy(ui.Direct)
	if s := d.progress(d.bots[1]); s.Seat != 1 || s.Players != 2 {
		t.Errorf("it has seat %d of %d", s.Seat, s.Players)
	}
}

// Only UDP 3478 is open, as with a server at home.
func TestRelayOnlyUsesTURNWhereDirectWouldWork(t *testing.T) {
	t.Parallel()
	n := newInternet(t, coneNAT)
	n.server.sh(`nft 'table ip server { chain in { type filter hook input priority filter; iif != lo udp dport != 3478 drop; }; }'`)
	n.playsWithoutTheSocket(n.startDuel("--relay-only"), ui.TURN)
}

func TestRouteThroughCoturn(t *testing.T) {
	t.Parallel()
	coturn := testenv.Need(t, "turnserver", "install coturn")
	n, dir := newInternet(t, symmetricNAT), t.TempDir()
	config := filepath.Join(dir, "turnserver.conf")
	testenv.Check(t, os.WriteFile(config, []byte(documented(t, "hosting.md", "conf")), 0o600))
	testenv.Start(t, n.server.command(exec.Command(coturn, "-c", config, "--listening-ip", publicAddress, "--relay-ip", publicAddress,
		"--no-cli", "--no-tls", "--no-dtls", "--log-file=stdout", "--pidfile", dir+"/pid", "--db", dir+"/db")))
	testenv.Eventually(t, "coturn to listen", func() bool { return strings.Contains(n.server.sh("ss -uln"), ":3478") })
	n.playsWithoutTheSocket(n.startDuel("--turn-url", "turn:"+publicAddress+":3478", "--turn-secret", "a-long-random-text"), ui.TURN)
}
