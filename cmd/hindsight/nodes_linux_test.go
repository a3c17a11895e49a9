package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// service is what servers.md sets up: three nodes, each on a machine of its own, behind nginx.
type service struct {
	tb       testing.TB
	url      string
	postgres *testenv.Postgres
	database string
	flags    []string
	machines [3]machine
	nodes    [3]server
	// lives has every node that has run.
	lives []server
}

func nodeAddress(i int) string { return fmt.Sprintf("10.0.%d.2", i+1) }

func startService(tb testing.TB, flags ...string) *service {
	tb.Helper()
	testenv.NeedPrivate(tb)
	testenv.Need(tb, "nft", "install nftables")
	v := &service{tb: tb, flags: flags, postgres: testenv.StartPostgres(tb, "fsync=on")}
	v.database = strings.Replace(v.postgres.NewDatabase(tb), "127.0.0.1", testenv.Address, 1)
	here := machine{tb, strconv.Itoa(os.Getpid())}
	here.sh("echo 1 >/proc/sys/net/ipv4/ip_forward")
	for i := range v.nodes {
		v.machines[i] = here.attach(fmt.Sprint("10.0.", i+1))
		tb.Cleanup(func() { here.sh("ip link delete to" + v.machines[i].pid) })
		v.start(i)
	}
	front := "127.0.0.1:" + testenv.FreePort(tb)
	startNginx(tb, tb.TempDir(), front, documented(tb, "servers.md", "nginx"), map[string]string{"listen 80": "listen " + front})
	v.url = "http://" + front + "/"
	return v
}

func (v *service) start(i int) {
	v.tb.Helper()
	v.nodes[i] = serving(v.tb, v.machines[i].command(hindsight(append([]string{"serve", "--no-page", "--database", v.database, "--node-listen=:7946", "--log-level=debug"}, v.flags...)...)))
	v.lives = append(v.lives, v.nodes[i])
}

func (v *service) signal(i int, signal syscall.Signal) {
	v.tb.Helper()
	testenv.Check(v.tb, v.nodes[i].Cmd.Process.Signal(signal))
}

// cut drops all that two nodes send each other.
func (v *service) cut(a, b int) (mend func()) {
	v.machines[a].sh(fmt.Sprintf(`nft 'table ip parted {
		chain in { type filter hook input priority filter; ip saddr %[1]s drop; }
		chain out { type filter hook postrouting priority filter; ip daddr %[1]s drop; }
	}'`, nodeAddress(b)))
	return func() { v.machines[a].sh("nft delete table ip parted") }
}

func (v *service) log() (log string) {
	for _, node := range v.lives {
		log += node.Stderr.String()
	}
	return log
}
