package rollback

import (
	"bytes"
	"errors"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// A packet costs far more than its payload, and a right prediction needs no
// packet. So a change of input is sent at once and again a tick later, in case of
// loss, and otherwise a packet goes only every few ticks, to move confirmation on.
const (
	changeSends = 2
	quietTicks  = 3
)

// smoothing is the number of samples that a running mean remembers.
const smoothing = 8

// maxRTT is past any playable round trip. A longer one is a stale echo.
const maxRTT = 5 * time.Second

// ErrStale is the error for a packet of another match or term.
var ErrStale = errors.New("the packet belongs to another match")

// peer is what a session knows of one remote slot.
type peer struct {
	// acked counts the local inputs that the peer holds.
	acked Frame
	// owed is the number of ticks that must still send the latest change.
	owed int
	// quiet counts the ticks since the last packet to the peer.
	quiet int

	// stamp is the peer's latest clock reading, which came at heard.
	stamp uint16
	heard time.Duration

	rtt, jitter time.Duration
	rttSamples  int
	// lead is how many frames this session is ahead of the peer.
	lead        float64
	leadSamples int
}

func (p *peer) begin(from Frame, kept bool) {
	p.acked, p.owed, p.quiet = from, changeSends, 1
	if !kept {
		p.stamp, p.leadSamples = 0, 0
	}
}

func (s *Session) agePeers() {
	for slot := range s.shape.Slots {
		s.peers[slot].quiet++
	}
}

func (s *Session) announceChange() {
	for slot := range s.shape.Slots {
		s.peers[slot].owed = changeSends
	}
}

// Delivered counts the local inputs that every peer holds.
func (s *Session) Delivered() Frame {
	delivered := never
	for slot := range s.shape.Slots {
		if s.term.remote(slot) {
			delivered = min(delivered, s.peers[slot].acked)
		}
	}
	return delivered
}

func (s *Session) flush(now time.Duration, send func(int, []byte)) {
	if s.term.Local == Follower {
		return
	}
	// Time sync keeps the peers' windows about as full as this one. Close to a
	// stall, there is no room to stay quiet in.
	patience := s.quietTicks
	if s.self-s.other > s.window-windowMargin {
		patience = 1
	}
	for slot := range s.shape.Slots {
		p := &s.peers[slot]
		if s.term.remote(slot) && (p.quiet >= patience || p.quiet > 0 && p.owed > 0) {
			p.owed, p.quiet = max(p.owed-1, 0), 0
			send(slot, s.encode(now, slot))
		}
	}
}

func (s *Session) encode(now time.Duration, slot int) []byte {
	p, local := &s.peers[slot], s.term.Local
	packet := wire.Input{
		Epoch: s.term.Epoch, First: p.acked, Ack: s.read[slot],
		Position: int64(s.position(now) * wire.PositionScale),
		Stamp:    max(millis(now), 1),
	}
	packet.SumFrame, packet.Sum = s.Checkpoint()
	if p.stamp != 0 {
		packet.Echo = max(p.stamp+millis(now-p.heard), 1)
	}
	buf := packet.Append(s.packet[:0])
	for f := p.acked; f < s.read[local] && len(buf)+2+s.shape.CellBytes <= wire.MaxInputPacket; {
		cell, start := s.cell(f, local), f
		for f++; f < s.read[local] && bytes.Equal(cell, s.cell(f, local)); {
			f++
		}
		buf = wire.AppendRun(buf, f-start, cell)
	}
	s.packet = buf
	return buf
}

func millis(d time.Duration) uint16 { return uint16(d / time.Millisecond) }

// Receive takes a packet from the peer in a slot. A packet that it returns an
// error for has changed nothing. Input that is already held is never replaced.
func (s *Session) Receive(now time.Duration, slot int, data []byte) error {
	var packet wire.Input
	if err := packet.Parse(data); err != nil {
		return err
	}
	if packet.Epoch != s.term.Epoch || s.term.Local == Follower || !s.term.remote(slot) {
		return ErrStale
	}
	if packet.First > s.read[slot] || packet.Ack > s.read[s.term.Local] || !s.validRuns(&packet) {
		return wire.ErrMalformed
	}
	r, f := wire.NewReader(packet.Runs), packet.First
	for r.Len() > 0 {
		n, cell := r.Run(s.shape.CellBytes, never)
		for f += n; s.read[slot] < f; {
			s.learn(slot, cell)
		}
	}
	p := &s.peers[slot]
	p.acked = max(p.acked, packet.Ack)
	s.measure(now, p, &packet)
	s.Witness(slot, packet.SumFrame, packet.Sum)
	return nil
}

func (s *Session) validRuns(packet *wire.Input) bool {
	r, room := wire.NewReader(packet.Runs), s.other+maxAhead-packet.First
	for r.Len() > 0 {
		n, cell := r.Run(s.shape.CellBytes, room)
		if n == 0 || Control(cell[0])&Present == 0 {
			return false
		}
		room -= n
	}
	return true
}

// measure updates the running means of a peer's round trip and lead.
func (s *Session) measure(now time.Duration, p *peer, packet *wire.Input) {
	if p.stamp != 0 && int16(packet.Stamp-p.stamp) <= 0 && now-p.heard < maxRTT {
		return // A copy that took a slower route says nothing of the one in use.
	}
	p.stamp, p.heard = packet.Stamp, now
	// Rounding to milliseconds can make a very short trip negative.
	sample := time.Duration(max(int16(millis(now)-packet.Echo), 0)) * time.Millisecond
	if packet.Echo == 0 || sample > maxRTT {
		return
	}
	p.rttSamples = min(p.rttSamples+1, 2*smoothing)
	p.rtt += (sample - p.rtt) / time.Duration(p.rttSamples)
	p.jitter += ((sample - p.rtt).Abs() - p.jitter) / time.Duration(p.rttSamples)

	theirs := (float64(packet.Position)+0.5)/wire.PositionScale + float64(p.rtt/2)/float64(s.pace.tick)
	lead := min(max(s.position(now)-theirs, -maxAhead), maxAhead)
	p.leadSamples = min(p.leadSamples+1, smoothing)
	p.lead += (lead - p.lead) / float64(p.leadSamples)
}
