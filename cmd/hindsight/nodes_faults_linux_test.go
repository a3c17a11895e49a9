package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestServiceOutlivesEachFault(t *testing.T) {
	t.Parallel()
	weather(t, 2, 8*time.Second, func(float64, string) {})
}

// BenchmarkServiceFaults reports how long after each fault an invite works again, and how many
// frames all direct players together have stalled for.
func BenchmarkServiceFaults(b *testing.B) {
	weather(b, 20, 20*time.Second, b.ReportMetric)
	b.ReportMetric(0, "ns/op")
}

func weather(tb testing.TB, rooms int, freeze time.Duration, report func(float64, string)) {
	v := startService(tb)
	direct, relayed := v.startBots(rooms)
	ctx, stop := context.WithCancel(tb.Context())
	var users sync.WaitGroup
	defer users.Wait()
	defer stop()
	var promises []promise
	users.Go(func() { promises = v.signUp(ctx) })
	for i := range v.nodes {
		invite, token := v.openRoom(i)
		users.Go(func() { v.claimTerms(ctx, invite, token) })
	}

	// strike harms a node, and times an invite to one of its rooms.
	strike := func(node int, harm func()) time.Duration {
		invite, _ := v.openRoom(node)
		harm()
		return v.timeInvite(invite)
	}
	for _, fault := range []struct {
		name string
		run  func() time.Duration
	}{
		{"calm", func() time.Duration { return strike(0, func() { time.Sleep(freeze / 2) }) }},
		{"kill", func() time.Duration {
			defer v.start(0)
			return strike(0, v.nodes[0].Kill)
		}},
		{"freeze", func() time.Duration {
			thaw := time.After(freeze)
			defer func() { <-thaw; v.signal(1, syscall.SIGCONT) }()
			return strike(1, func() { v.signal(1, syscall.SIGSTOP) })
		}},
		{"cut", func() time.Duration {
			var mend func()
			defer func() { playOn(tb, relayed); mend() }()
			return strike(2, func() { mend = v.cut(0, 2) })
		}},
		{"postgres", func() time.Duration {
			return strike(0, func() { v.postgres.Stop(); time.Sleep(7 * time.Second); v.postgres.Start() }) // Every lease runs out.
		}},
		{"upgrade", func() (longest time.Duration) {
			for i := range v.nodes {
				longest = max(longest, strike(i, func() { v.signal(i, syscall.SIGTERM) }))
				v.nodes[i].Succeed()
				v.start(i)
			}
			return longest
		}},
	} {
		before := stalls(tb, direct)
		report(fault.run().Seconds(), fault.name+"-s")
		playOn(tb, append(direct, relayed...))
		report(float64(stalls(tb, direct)-before), fault.name+"-stalls")
	}

	stop()
	users.Wait()
	v.checkPromises(promises)
	v.checkLog()
	for _, bot := range direct {
		for _, s := range statuses(tb, bot) {
			if s.Phase == ui.Paused || s.Phase == ui.Playing && s.Players < 2 || s.Desyncs > 0 {
				tb.Fatalf("a direct match was disturbed: %+v\n%s", s, bot.Printed())
			}
		}
	}
}

// startBots has two play in each room. Every fourth room is relayed by the socket.
func (v *service) startBots(rooms int) (direct, relayed []*testenv.Process) {
	for i := range rooms {
		flags, kind := []string{"bot", "--json", "--players=2"}, &direct
		if i%4 == 1 {
			flags, kind = append(flags, "--no-webrtc"), &relayed
		}
		first := testenv.Start(v.tb, hindsight(append(flags, v.url)...))
		*kind = append(*kind, first, testenv.Start(v.tb, hindsight(append(flags, first.AwaitOutput(`"link":"([^"]+)"`))...)))
	}
	for _, bot := range direct {
		bot.AwaitOutput(`"route":"direct"`)
	}
	playOn(v.tb, append(direct, relayed...))
	return direct, relayed
}

func statuses(tb testing.TB, bot *testenv.Process) (all []ui.Status) {
	for _, line := range bot.Stdout.Lines() {
		if strings.HasPrefix(line, `{"progress"`) {
			var report struct{ Progress ui.Status }
			testenv.Check(tb, json.Unmarshal([]byte(line), &report))
			all = append(all, report.Progress)
		}
	}
	return all
}

// playOn waits until each bot has confirmed more frames.
func playOn(tb testing.TB, bots []*testenv.Process) {
	tb.Helper()
	since := make([]int, len(bots))
	for i, bot := range bots {
		since[i] = len(statuses(tb, bot))
	}
	for i, bot := range bots {
		bot.Await("it plays on", func() bool {
			s := statuses(tb, bot)[since[i]:]
			return len(s) > 1 && s[len(s)-1].Players == 2 && s[len(s)-1].Confirmed > s[len(s)-2].Confirmed+30
		})
	}
}

func stalls(tb testing.TB, bots []*testenv.Process) (total int) {
	for _, bot := range bots {
		last := 0
		for _, s := range statuses(tb, bot) {
			total, last = total+max(s.Stalls-last, 0), s.Stalls // Each match counts anew.
		}
	}
	return total
}

// attempt is one try at joining, as a guest. It may be called from any goroutine.
func attempt(ctx context.Context, link, token string) (c *signalclient.Client, joined *proto.Joined) {
	c, err := signalclient.Dial(ctx, signalclient.Options{Server: link})
	if err != nil {
		return nil, nil
	}
	if _, err := c.Guest(ctx, ""); err == nil {
		defer context.AfterFunc(ctx, c.Drop)()
		c.Send(proto.Live{Join: &proto.Join{Game: "test/1", Token: token, Life: 1}})
		for m := range c.Receive() {
			if m.Joined != nil {
				return c, m.Joined
			}
		}
	}
	c.Drop()
	return nil, nil
}

// insist tries until it is in, or the context ends.
func insist(ctx context.Context, link, token string) (c *signalclient.Client, joined *proto.Joined) {
	for ctx.Err() == nil && c == nil {
		if c, joined = attempt(ctx, link, token); c == nil {
			time.Sleep(250 * time.Millisecond)
		}
	}
	return c, joined
}

// openRoom opens one on a node, and returns its invite through the balancer.
func (v *service) openRoom(node int) (invite, token string) {
	ctx, cancel := context.WithTimeout(v.tb.Context(), testenv.Patience)
	defer cancel()
	token = rand.Text()
	c, joined := insist(ctx, "http://"+nodeAddress(node)+":8080/", token)
	testenv.Check(v.tb, ctx.Err())
	c.Drop()
	return v.url + "#" + joined.Code, token
}

// timeInvite has enough people open it that each node gets one, and returns when the last was in.
func (v *service) timeInvite(invite string) time.Duration {
	ctx, cancel := context.WithTimeout(v.tb.Context(), testenv.Patience)
	defer cancel()
	var guests sync.WaitGroup
	began := time.Now()
	for range 2 * len(v.nodes) {
		guests.Go(func() {
			if c, _ := insist(ctx, invite, rand.Text()); c != nil {
				c.Drop()
			}
		})
	}
	guests.Wait()
	testenv.Check(v.tb, ctx.Err())
	return time.Since(began)
}

// A promise is a login or a seat that a node has acknowledged.
type promise struct{ login, code, token string }

// signUp makes accounts and opens rooms, as slowly as one address may.
func (v *service) signUp(ctx context.Context) (promises []promise) {
	for i := 0; i < 95 && ctx.Err() == nil; i++ {
		token := rand.Text()
		if c, joined := attempt(ctx, v.url, token); c != nil {
			promises = append(promises, promise{code: joined.Code, token: token})
			c.Drop()
		}
		if c, err := signalclient.Dial(ctx, signalclient.Options{Server: v.url}); err == nil {
			if login, err := (visitor{c, v.tb}).register(fmt.Sprint("User ", i)); err == nil {
				promises = append(promises, promise{login: login})
			}
			c.Close()
		}
		time.Sleep(750 * time.Millisecond)
	}
	return promises
}

func (v *service) checkPromises(promises []promise) {
	if len(promises) < 20 {
		v.tb.Errorf("only %d requests were acknowledged", len(promises))
	}
	for _, p := range promises {
		if p.login != "" {
			_, err := visit(v.tb, v.url).Resume(v.tb.Context(), p.login)
			testenv.Check(v.tb, err)
		} else if joined := visit(v.tb, v.url+"#"+p.code).asGuest().join(p.token); joined.ID != 1 {
			v.tb.Errorf("a room's first member came back as %+v", joined)
		}
	}
}

// claimTerms asks for one term after another. It builds on what the server says and not on what it
// was granted, so a server that had forgotten a grant would make it again.
func (v *service) claimTerms(ctx context.Context, invite, token string) {
	var granted uint32
	for c, _ := insist(ctx, invite, token); c != nil; c, _ = insist(ctx, invite, token) {
		release := context.AfterFunc(ctx, c.Drop)
		term := proto.Term{Stamp: proto.Stamp{Round: 1, Admin: 1}, Seats: []proto.Peer{{ID: 1, Life: 1}}, Playing: true}
		for tick := time.Tick(100 * time.Millisecond); c.Err() == nil; {
			select {
			case <-tick:
				next := term
				next.Number++
				c.Send(proto.Live{Claim: &proto.Claim{Base: term.Stamp, Term: next}})
			case m := <-c.Receive():
				if m.Room != nil {
					term.Number = m.Room.Term.Number
				}
				if m.Grant != nil {
					granted = max(granted, m.Grant.Number)
				}
				if m.Room != nil && term.Number < granted {
					v.tb.Errorf("term %d was granted, and the room is back at %d", granted, term.Number)
				}
			}
		}
		release()
	}
	if granted < 50 {
		v.tb.Errorf("only %d terms were granted", granted)
	}
}

// checkLog looks for an epoch with two owners, and for a term with two admins.
func (v *service) checkLog() {
	seen := map[string]string{}
	for _, m := range regexp.MustCompile(`msg=granted (.*) admin=(\d+)`).FindAllStringSubmatch(v.log(), -1) {
		if admin, ok := seen[m[1]]; ok && admin != m[2] {
			v.tb.Errorf("%s was granted to both %s and %s", m[1], admin, m[2])
		}
		seen[m[1]] = m[2]
	}
	takeovers := regexp.MustCompile(`"room taken over" (room=\S+) from=\S+ (epoch=\d+)`).FindAllStringSubmatch(v.log(), -1)
	for _, m := range takeovers {
		if _, ok := seen[m[1]+m[2]]; ok {
			v.tb.Errorf("%s has had two owners in %s", m[1], m[2])
		}
		seen[m[1]+m[2]] = ""
	}
	if len(takeovers) == 0 || len(seen) == len(takeovers) {
		v.tb.Error("the log lacks takeovers or grants")
	}
}
