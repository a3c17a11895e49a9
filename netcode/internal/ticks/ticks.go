// Package ticks is the benchmark of a rollback, for the tests of several packages.
package ticks

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// Depth is how many frames are rolled back.
const Depth = 8

// Match is two sessions that are Depth frames apart, and guess wrong at two ticks in three.
type Match[S any] struct {
	sessions [2]*netcode.Session[S, bool]
	// inbox is a ring by tick, and then by seat.
	inbox [Depth + 1][2][]byte
	tick  int
}

// NewMatch returns one that has settled.
func NewMatch[S any](tb testing.TB, g netcode.Game[S, bool]) *Match[S] {
	tb.Helper()
	m := new(Match[S])
	for seat := range m.sessions {
		var err error
		m.sessions[seat], err = netcode.NewSession(g, netcode.SessionConfig[bool]{
			Setup: g.Lobby.DefaultSetup(2, 1), Seat: seat,
			Read: func() bool { return m.tick > 60 && m.tick%3 == 0 },
			Send: func(to int, data []byte) {
				packet := &m.inbox[(m.tick+Depth)%len(m.inbox)][to]
				*packet = append((*packet)[:0], data...)
			},
		})
		if err != nil {
			tb.Fatal(err)
		}
		m.sessions[seat].SetInputDelay(0)
	}
	for range 150 {
		m.Tick(func(time.Duration) {})
	}
	if err := m.sessions[0].Err(); err != nil || m.sessions[0].Stats().Rollbacks == 0 {
		tb.Fatalf("got %v and %+v", err, m.sessions[0].Stats())
	}
	return m
}

// Tick advances both sessions, and tells how long each took if it rolled back Depth frames.
func (m *Match[S]) Tick(took func(time.Duration)) {
	// WASM has one thread. Without the pause that a game has between ticks, a
	// collection would never end, and every write of a pointer would pay for it.
	runtime.Gosched()
	now := (2*time.Duration(m.tick) + 1) * time.Second / 120
	for seat, session := range m.sessions {
		packet := &m.inbox[m.tick%len(m.inbox)][seat]
		if len(*packet) > 0 {
			_ = session.Receive(now, 1-seat, *packet) // Err tells of anything that matters.
		}
		*packet = (*packet)[:0]
		before, start := session.Stats().RollbackFrames, time.Now()
		if session.Advance(now); session.Stats().RollbackFrames-before == Depth {
			took(time.Since(start))
		}
	}
	m.tick++
}

// Benchmark times whole ticks that roll back Depth frames, those with a checksum included.
func Benchmark[S any](b *testing.B, name string, g netcode.Game[S, bool]) {
	b.Run(name, func(b *testing.B) {
		var times []time.Duration
		for m := NewMatch(b, g); len(times) < b.N; {
			if m.Tick(func(d time.Duration) { times = append(times, d) }); m.tick > 1000 && len(times) == 0 {
				b.Fatal("no tick rolls back so far")
			}
		}
		slices.Sort(times)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(times[len(times)/2].Seconds()*1e3, "median-ms")
		b.ReportMetric(times[len(times)*99/100].Seconds()*1e3, "p99-ms")
	})
}
