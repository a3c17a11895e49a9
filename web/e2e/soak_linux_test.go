package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var seed = flag.Uint64("seed", 1, "picks the soak's faults and key presses, and a line's losses and inputs")

// BenchmarkSoak plays one match after another in one room, with a fault in each,
// for as long as -benchtime says. It fails if the room gets stuck, if members differ,
// or if there is a desync that no fault asked for. It reports their memory.
func BenchmarkSoak(b *testing.B) {
	s := newSoak(b)
	var order []int
	for b.Loop() {
		if len(order) == 0 {
			order = s.rng.Perm(len(soakFaults))
		}
		s.playMatch(soakFaults[order[0]])
		order = order[1:]
		if s.memory.sample(s); b.Failed() {
			b.FailNow()
		}
	}
	b.ReportMetric(float64(s.frames), "frames")
	b.ReportMetric(float64(s.rollbacks), "rollbacks")
	s.memory.report(b)
}

// A soak is a room of five. The server, host, firefox and steadyBot live from start
// to end. guest and guestBot are there to be reloaded and killed.
type soak struct {
	tb                  testing.TB
	rng                 *rand.Rand
	server              *server
	invite              string
	host, guest         *tab
	firefox             *firefox
	steadyBot, guestBot *testenv.Process

	matches, frames, rollbacks int
	memory                     memoryLog
}

const soakPlayers = 5

func newSoak(tb testing.TB) *soak {
	s := &soak{tb: tb, rng: rand.New(rand.NewPCG(*seed, 0)), server: serve(tb), host: newPerson(tb)}
	s.host.prepare(exposeGoMemory)
	s.host.visit(s.server.url)
	s.invite = s.host.createRoom()
	s.firefox, s.guest = openInFirefox(tb, s.invite), open(tb, s.invite)
	s.firefox.run(slowDisplay)
	s.steadyBot = start(tb, hindsight(tb), "bot", s.invite, "--json", "--lag=60ms", "--loss=0.05")
	s.startGuestBot()
	settle(soakPlayers, s.pages()...)
	s.host.set("Sudden death", "After 10 seconds")
	settle(soakPlayers, s.pages()...)
	return s
}

func (s *soak) pages() []page { return []page{s.host.page, s.firefox.page, s.guest.page} }

func (s *soak) startGuestBot() {
	s.guestBot = start(s.tb, hindsight(s.tb), "bot", s.invite, fmt.Sprint("--no-webrtc=", s.rng.IntN(2) == 0))
}

type soakFault struct {
	name    string
	cause   func(*soak)
	damages bool
}

var soakFaults = []soakFault{
	{name: "a bad network", cause: func(s *soak) { s.host.worsen(10*s.rng.IntN(20), s.rng.IntN(10)) }},
	{name: "a reload", cause: func(s *soak) { s.guest.reload() }},
	{name: "a crashed tab", cause: func(s *soak) {
		s.guest.crash()
		s.guest = s.guest.sibling()
		s.guest.visit(s.invite)
	}},
	{name: "a hidden tab", cause: func(s *soak) {
		defer s.guest.hide()()
		s.linger()
	}},
	{name: "a killed bot", cause: func(s *soak) {
		s.guestBot.Kill()
		s.startGuestBot()
	}},
	{name: "a frozen bot", cause: func(s *soak) { s.freeze(s.steadyBot) }},
	{name: "a frozen server", cause: func(s *soak) { s.freeze(s.server.Process) }},
	{name: "a pause", cause: func(s *soak) { s.firefox.click("Pause") }},
	{name: "a resync", cause: func(s *soak) {
		for _, p := range s.pages() {
			if p.status().Admin {
				p.click("Menu", "Resync everyone")
			}
		}
	}},
	{name: "a damaged state", damages: true, cause: func(s *soak) {
		s.pages()[s.rng.IntN(3)].click("Network", "Damage my game, to watch it heal", "Close network panel")
	}},
}

// linger lets a fault last for a while.
func (s *soak) linger() { time.Sleep(time.Duration(500+s.rng.IntN(5000)) * time.Millisecond) }

func (s *soak) freeze(p *testenv.Process) {
	testenv.Check(s.tb, p.Cmd.Process.Signal(syscall.SIGSTOP))
	s.linger()
	testenv.Check(s.tb, p.Cmd.Process.Signal(syscall.SIGCONT))
}

func (s *soak) playMatch(fault soakFault) {
	s.matches++
	what := fmt.Sprintf("match %d of seed %d, with %s,", s.matches, *seed, fault.name)
	// Bots are always ready, so nobody else is until all five are back.
	testenv.Eventually(s.tb, what+" to have its players", func() bool {
		pressWhereShown("Back to lobby", s.pages()...)
		return s.all(func(st ui.Status) bool { return st.Phase == ui.Lobby && st.Players == soakPlayers })
	})
	testenv.Eventually(s.tb, what+" to start", func() bool {
		pressWhereShown("Ready", s.pages()...)
		return s.all(func(st ui.Status) bool { return st.Phase == ui.Playing && st.Confirmed > 60 })
	})
	printed := len(s.steadyBot.Stdout.Lines())
	fault.cause(s)
	for over := false; !over; { // A match may be long, but it must keep moving.
		from := s.host.status().Confirmed
		testenv.Eventually(s.tb, what+" to go on", func() bool {
			s.mashKeys()
			pressWhereShown("Resume", s.host.page)
			over = s.host.status().Phase == ui.Results
			return over || s.host.status().Confirmed > from+60
		})
	}
	if !s.steadyBot.Running() || !s.guestBot.Running() {
		s.tb.Fatalf("%s lost a bot", what)
	}
	s.firefox.awaitPhase(ui.Results)
	s.compare(what, fault, printed)
}

// compare checks the members that saw the match to its end. One that came back too
// late for that goes straight to the lobby.
func (s *soak) compare(what string, fault soakFault, botLines int) {
	host := s.host.status()
	statuses := []ui.Status{host, s.firefox.status()}
	if guest := s.guest.status(); guest.Phase == ui.Results && len(guest.Checksums) > 0 {
		statuses = append(statuses, guest)
	}
	for _, line := range slices.Backward(s.steadyBot.Stdout.Lines()[botLines:]) {
		var bot struct{ Progress ui.Status }
		if json.Unmarshal([]byte(line), &bot) == nil && bot.Progress.Phase == ui.Playing {
			statuses = append(statuses, bot.Progress)
			break
		}
	}
	sameChecksums(s.tb, statuses...)
	for _, status := range statuses {
		if status.Desyncs > 0 && !fault.damages || status.Malformed > 0 {
			s.tb.Errorf("%s went wrong: %+v", what, status)
		}
	}
	if one, other := s.host.text("#standings"), s.firefox.text("#standings"); !slices.Equal(strings.Fields(one), strings.Fields(other)) {
		s.tb.Errorf("%s has two results:\n%s\n%s", what, one, other)
	}
	s.frames, s.rollbacks = s.frames+int(host.Confirmed), s.rollbacks+host.Rollbacks
	fmt.Printf("%s had %d frames, %d stalls and %d desyncs; %d members agree\n", what, host.Confirmed, host.Stalls, host.Desyncs, len(statuses))
}

func (s *soak) all(holds func(ui.Status) bool) bool {
	return !slices.ContainsFunc(s.pages(), func(p page) bool { return !holds(p.status()) })
}

func (s *soak) mashKeys() {
	keys := []string{"ArrowLeft", "ArrowRight", "ArrowUp", "KeyX"}
	for _, t := range []*tab{s.host, s.guest} {
		t.key(keys[s.rng.IntN(len(keys))], s.rng.IntN(2) == 0)
	}
}

// pressWhereShown presses a button on each page that shows it unpressed.
func pressWhereShown(name string, pages ...page) {
	for _, p := range pages {
		p.run(`const button = ` + control(name) + `; if (button && button.ariaPressed !== "true") button.click()`)
	}
}
