//go:build !js

package peer

import (
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/signal"
)

// diary adds each command to its sender's progress.
var diary = netcode.Game[tally, uint8]{
	ID: "diary/1", MinPlayers: 1, Commands: []any{""}, Progress: netcode.Progress{Version: 1}, Start: game.Start,
	Step: func(_ *tally, f *netcode.Frame[uint8]) {
		for _, c := range f.Commands {
			_ = f.SetProgress(c.Seat, append(f.Progress(c.Seat), c.Value.(string)...))
		}
	},
}

type memory struct {
	sync.Mutex
	records map[string][]byte
}

func (m *memory) Load() [][]byte {
	m.Lock()
	defer m.Unlock()
	return slices.Collect(maps.Values(m.records))
}

func (m *memory) Store(name string, data []byte) error {
	m.Lock()
	defer m.Unlock()
	m.records[name] = data
	return nil
}

func TestAccountsProgressFollowsItAndOutlastsAnAbsentServer(t *testing.T) {
	s := serve(t, signal.Config{})
	token, err := Register(t.Context(), s.url, Credentials{Name: "Ann", Password: "correct horse"})
	testenv.Check(t, err)
	device := func() Options { return Options{AccountToken: token, Progress: &memory{records: map[string][]byte{}}} }
	play := func(on Options) *member {
		p, err := Join(t.Context(), diary, s.url, nil, on)
		testenv.Check(t, err)
		t.Cleanup(p.Close)
		startMatch(t, p)
		return p
	}
	write := func(p *member, entry, want string) {
		t.Helper()
		delivery, err := p.Send(0, entry)
		testenv.Check(t, err)
		await(t, p, "the progress "+want, func(ui.Status) bool { return delivery.Landed() && string(p.Progress()) == want })
	}
	holds := func(on Options, want string) {
		t.Helper()
		if got, err := LoadProgress(t.Context(), diary, s.url, on); string(got) != want || err != nil {
			t.Errorf("the progress is %q and not %q, with %v", got, want, err)
		}
	}

	laptop, phone := device(), device()
	p := play(laptop)
	write(p, "a", "a")
	p.Leave()
	p = play(phone)
	plug := s.unplug()
	write(p, "b", "ab")
	if p.Leave(); !p.View().ProgressUnsent {
		t.Error("the player is not told that the server lacks it")
	}
	plug()
	holds(laptop, "a")
	holds(phone, "ab")
	holds(laptop, "ab")
	holds(Options{Progress: laptop.Progress}, "")
}
