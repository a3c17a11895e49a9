package cluster

import (
	"encoding/json"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/mesh"
	"github.com/hindsight-netplay/hindsight/signal/internal/monitor"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
)

// farPlace is a client's place in a room on another node. The first parcel from there says that it is in.
type farPlace struct {
	stream   mesh.Stream
	client   rooms.Line
	answer   chan *proto.Error
	admitted bool
}

// forward asks the node at an address for a place. With via set, that node passes the client on there.
func (n *node) forward(address, via string, a *rooms.Applicant, client rooms.Line) (rooms.Place, error) {
	p := &farPlace{client: client, answer: make(chan *proto.Error, 1)}
	var err error
	if p.stream, err = n.mesh.Open(address, toJSON(call{Join: a, Via: via}), p); err != nil {
		return nil, refuse.ErrUnreached
	}
	select {
	case refusal := <-p.answer:
		if refusal != nil {
			return nil, refusal
		}
		return p, nil
	case <-time.After(2 * rooms.SaveTime):
		p.Disconnect(rooms.CutOff)
		return nil, refuse.ErrRestarting
	}
}

// forwardAnyWay goes through a third node if it must.
func (n *node) forwardAnyWay(owner string, a *rooms.Applicant, client rooms.Line) (rooms.Place, error) {
	p, err := n.forward(owner, "", a, client)
	others := n.lease.Others()
	for _, i := range rand.Perm(len(others)) {
		if third := others[i].URL; refuse.Is(err, refuse.ErrUnreached) && third != owner {
			p, err = n.forward(third, owner, a, client)
		}
	}
	if refuse.Is(err, refuse.ErrUnreached) {
		err = refuse.ErrMoved
	}
	return p, err
}

func (p *farPlace) Receive(packet mesh.Packet) {
	p.client.Deliver(rooms.Parcel{Kind: rooms.ParcelKind(packet.Kind), Data: packet.Data})
	if !p.admitted {
		p.admitted = true
		p.answer <- nil
	}
}

func (p *farPlace) Closed(last []byte, lost bool) {
	var r reply
	switch {
	case lost || json.Unmarshal(last, &r) != nil:
		r.Refusal = refuse.ErrUnreached
	case r.Refusal == nil && !p.admitted:
		r.Refusal = refuse.ErrMoved
	}
	if p.admitted {
		p.client.End(r.Refusal)
	} else {
		p.answer <- r.Refusal
	}
}

func (p *farPlace) Handle(_ time.Time, msg *proto.Message) *proto.Error {
	post(p.stream, rooms.Pack(msg))
	return nil
}

func (p *farPlace) Disconnect(how rooms.Ending) { p.stream.Close([]byte{byte(how)}) }

func post(s mesh.Stream, p rooms.Parcel) {
	if packet := (mesh.Packet{Kind: uint8(p.Kind), Data: p.Data}); p.Kind == rooms.RelayParcel {
		s.Offer(packet)
	} else {
		s.Send(packet)
	}
}

// farClient is a client of another node, on its way into a room through this one.
type farClient struct {
	monitor *monitor.Monitor
	stream  mesh.Stream

	mu sync.Mutex
	// place is nil until it has one. early has what came before that, and ended how its socket did.
	place rooms.Place
	early []mesh.Packet
	ended *rooms.Ending
}

func (c *farClient) Deliver(p rooms.Parcel) { post(c.stream, p) }

func (c *farClient) End(reason *proto.Error) { c.stream.Close(toJSON(reply{Refusal: reason})) }

// placed takes the outcome of its join.
func (c *farClient) placed(p rooms.Place, err error) {
	if err != nil {
		c.End(c.monitor.Explain(err))
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.place = p
	for _, packet := range c.early {
		c.pass(packet)
	}
	if c.early = nil; c.ended != nil {
		p.Disconnect(*c.ended)
	}
}

func (c *farClient) Receive(packet mesh.Packet) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.place == nil {
		c.early = append(c.early, packet)
	} else {
		c.pass(packet)
	}
}

func (c *farClient) pass(packet mesh.Packet) {
	refusal := c.monitor.Guard(func() *proto.Error {
		msg, err := proto.Decode(packet.Data, rooms.ParcelKind(packet.Kind).IsBinary())
		if err != nil {
			return refuse.ErrMalformed
		}
		return c.place.Handle(time.Now(), &msg)
	})
	if refusal != nil {
		c.End(refusal)
		c.place.Disconnect(rooms.CutOff)
	}
}

// Closed takes a client to have hung up only on the word of the node that held its socket.
func (c *farClient) Closed(last []byte, lost bool) {
	how := rooms.CutOff
	if !lost && len(last) == 1 {
		how = rooms.Ending(last[0])
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended = &how; c.place != nil {
		c.place.Disconnect(how)
	}
}
