package line

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"sort"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

// A Line carries packets until its test ends. Its methods are safe for concurrent use.
type Line struct {
	tb   testing.TB
	seed uint64

	mu      sync.Mutex
	config  Config
	paths   map[Flow]*path
	uplinks map[int]*uplink // by process ID
}

// Start starts a perfect line. There can be one at a time, and it must start before
// any browser does. The seed fixes what befalls each packet of the first flow to
// appear, of the second, and so on.
func Start(tb testing.TB, seed uint64) *Line {
	tb.Helper()
	l := &Line{tb: tb, seed: seed, paths: map[Flow]*path{}, uplinks: map[int]*uplink{}}
	device := openDevice(tb)
	divert(tb, "ipproto udp")
	ended := make(chan error)
	go func() { ended <- l.carry(device) }()
	tb.Cleanup(func() {
		_ = device.Close()
		if err := <-ended; !errors.Is(err, os.ErrClosed) {
			tb.Errorf("the line broke: %v", err)
		}
	})
	return l
}

// CarryTCP adds what is sent to a TCP port, such as a server's, so that it takes its
// share of the sender's uplink. The answers come straight back.
func (l *Line) CarryTCP(port string) {
	l.tb.Helper()
	divert(l.tb, "ipproto tcp dport "+port)
}

// Set changes the line for the packets that it has yet to take.
func (l *Line) Set(config Config) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.config = config
}

// Counts returns what each flow has sent so far.
func (l *Line) Counts() map[Flow]Count {
	l.mu.Lock()
	defer l.mu.Unlock()
	counts := map[Flow]Count{}
	for flow, p := range l.paths {
		counts[flow] = p.Count
	}
	return counts
}

type packet struct {
	arrives time.Time
	data    []byte
}

// carry returns once the device is closed, or fails.
func (l *Line) carry(device *os.File) error {
	var held []packet // in order of arrival
	buffer := make([]byte, 1<<16)
	for {
		for ; len(held) > 0 && time.Until(held[0].arrives) <= 0; held = held[1:] {
			if _, err := device.Write(held[0].data); err != nil {
				return err
			}
		}
		var next time.Time
		if len(held) > 0 {
			next = held[0].arrives
		}
		_ = device.SetReadDeadline(next) // If it is closed, Read says so.
		size, err := device.Read(buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			continue
		}
		if err != nil {
			return err
		}
		if arrives, ok := l.send(buffer[:size]); ok {
			i := sort.Search(len(held), func(i int) bool { return held[i].arrives.After(arrives) })
			held = slices.Insert(held, i, packet{arrives, slices.Clone(buffer[:size])})
		}
	}
}

// send returns when a packet arrives, if it does.
func (l *Line) send(data []byte) (arrives time.Time, ok bool) {
	flow, ok := flowOf(data)
	if !ok {
		return arrives, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	p := l.paths[flow]
	if p == nil {
		p = &path{rng: rand.New(rand.NewPCG(l.seed, uint64(len(l.paths))))}
		l.paths[flow] = p
	}
	if l.config.Bandwidth > 0 && p.uplink == nil { // Finding the sender takes a while.
		process := sender(flow)
		if l.uplinks[process] == nil {
			l.uplinks[process] = new(uplink)
		}
		p.uplink = l.uplinks[process]
	}
	return p.send(l.config, time.Now(), len(data))
}

// flowOf refuses the kernel's own IPv6, and fragments that have no ports. So a datagram
// over the MTU of 1,500 bytes never arrives.
func flowOf(data []byte) (Flow, bool) {
	header, err := ipv4.ParseHeader(data)
	if err != nil || header.Version != ipv4.Version || header.FragOff != 0 {
		return Flow{}, false
	}
	ports := data[header.Len:]
	return Flow{TCP: header.Protocol == unix.IPPROTO_TCP, From: binary.BigEndian.Uint16(ports), To: binary.BigEndian.Uint16(ports[2:])}, true
}
