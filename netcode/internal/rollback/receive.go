package rollback

import (
	"errors"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// smoothing is the number of samples that a running mean remembers.
const smoothing = 8

// maxRTT is past any playable round trip. A longer one is a stale echo.
const maxRTT = 5 * time.Second

// ErrStale is the error for a packet of another match or term.
var ErrStale = errors.New("the packet belongs to another match")

// peer is what a session knows of one remote slot.
type peer struct {
	outlet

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
	if p.outlet.begin(from); !kept {
		p.stamp, p.leadSamples = 0, 0
	}
}

// Receive takes a packet from the peer in a slot. A packet that it returns an
// error for has changed nothing. Input that is already held is never replaced.
func (x *Exchange) Receive(now time.Duration, slot int, data []byte) error {
	var packet wire.Input
	if err := packet.Parse(data); err != nil {
		return err
	}
	if packet.Epoch != x.inputs.term.Epoch || x.inputs.term.Local == Follower || !x.inputs.term.remote(slot) {
		return ErrStale
	}
	if packet.First > x.inputs.read[slot] || packet.Ack > x.inputs.read[x.inputs.term.Local] {
		return wire.ErrMalformed
	}
	var err error
	if x.inputs.machine.keepsBooks() {
		packet.Cells, err = x.parseExtras(&x.inputs.parties[slot], packet.First, packet.Cells)
	}
	if err != nil || !x.takeCells(&x.inputs.parties[slot], packet.First, packet.Cells) {
		return wire.ErrMalformed
	}
	p := &x.peers[slot]
	p.acked = max(p.acked, packet.Ack)
	x.measure(now, p, &packet)
	x.sums.Witness(slot, packet.SumFrame, packet.Sum)
	return nil
}

// run is a cell that stands for the frames up to end.
type run struct {
	end  Frame
	cell []byte
}

func (x *Exchange) takeCells(p *party, first Frame, coded []byte) (valid bool) {
	if wire.AreDifferences(coded) {
		return x.takeDifferences(p, first, coded)
	}
	slot, runs, r := p.slots[0], x.runs[:0], wire.NewReader(coded)
	for end := first; r.Len() > 0; {
		n, cell := r.Run(p.cellBytes, x.inputs.at.other+maxAhead-end)
		if n == 0 || !x.inputs.allPresent(cell) {
			return false
		}
		if end += n; end > x.inputs.read[slot] {
			runs = append(runs, run{end, cell})
		}
	}
	for _, run := range runs {
		for x.inputs.read[slot] < run.end && x.admit(p) {
			x.inputs.learn(p, run.cell)
		}
	}
	x.runs = runs
	return true
}

func (x *Exchange) takeDifferences(p *party, first Frame, coded []byte) (valid bool) {
	slot, size := p.slots[0], p.cellBytes
	cells, err := p.fields.ParseDifferences(x.cells[:0], coded, size)
	end := first + Frame(len(cells)/size)
	if x.cells = cells; err != nil || end > x.inputs.at.other+maxAhead || !x.inputs.allPresent(cells) {
		return false
	}
	for x.inputs.read[slot] < end && x.admit(p) {
		x.inputs.learn(p, cells[int(x.inputs.read[slot]-first)*size:][:size])
	}
	return true
}

// measure updates the running means of a peer's round trip and lead.
func (x *Exchange) measure(now time.Duration, p *peer, packet *wire.Input) {
	if p.stamp != 0 && int16(packet.Stamp-p.stamp) <= 0 && now-p.heard < maxRTT {
		return // A copy that took a slower route says nothing of the one in use.
	}
	p.stamp, p.heard = packet.Stamp, now
	// Rounding to milliseconds can make a very short trip negative.
	sample := time.Duration(max(int16(millis(now)-packet.Echo), 0)) * time.Millisecond
	if packet.Echo == 0 || sample > maxRTT {
		return
	}
	p.budget.observe(now, sample, p.jitter)
	p.rttSamples = min(p.rttSamples+1, 2*smoothing)
	weight := shares[p.rttSamples]
	p.rtt += time.Duration(float64(sample-p.rtt) * weight)
	p.jitter += time.Duration(float64((sample-p.rtt).Abs()-p.jitter) * weight)

	theirs := (float64(packet.Position)+0.5)/wire.PositionScale + x.pace.frames(p.rtt/2)
	p.leadSamples = min(p.leadSamples+1, smoothing)
	p.lead += (clamp(x.position(now)-theirs, -maxAhead, maxAhead) - p.lead) * shares[p.leadSamples]
}

// shares has 1/n, since dividing would be much of the time that a packet takes.
var shares = func() (shares [2*smoothing + 1]float64) {
	for n := 1; n < len(shares); n++ {
		shares[n] = 1 / float64(n)
	}
	return shares
}()
