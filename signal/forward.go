package signal

import (
	"encoding/json"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/cluster"
)

// farPlace is a client's place in a room on another node. The first parcel from there says that it is in.
type farPlace struct {
	stream   cluster.Stream
	client   line
	answer   chan *proto.Error
	admitted bool
}

// forward asks the node at an address for a place. With via set, that node passes the client on there.
func (n *node) forward(address, via string, a *applicant, client line) (place, error) {
	p := &farPlace{client: client, answer: make(chan *proto.Error, 1)}
	var err error
	if p.stream, err = n.mesh.Open(address, toJSON(call{Join: a, Via: via}), p); err != nil {
		return nil, errUnreached
	}
	select {
	case refusal := <-p.answer:
		if refusal != nil {
			return nil, refusal
		}
		return p, nil
	case <-time.After(2 * saveTime):
		p.disconnect(cutOff)
		return nil, errRestarting
	}
}

// forwardAnyWay goes through a third node if it must.
func (n *node) forwardAnyWay(owner string, a *applicant, client line) (place, error) {
	p, err := n.forward(owner, "", a, client)
	others := n.lease.Others()
	for _, i := range rand.Perm(len(others)) {
		if third := others[i].URL; is(err, errUnreached) && third != owner {
			p, err = n.forward(third, owner, a, client)
		}
	}
	if is(err, errUnreached) {
		err = errMoved
	}
	return p, err
}

func (p *farPlace) Receive(packet cluster.Packet) {
	p.client.deliver(parcel{parcelKind(packet.Kind), packet.Data})
	if !p.admitted {
		p.admitted = true
		p.answer <- nil
	}
}

func (p *farPlace) Closed(last []byte, lost bool) {
	var r reply
	switch {
	case lost || json.Unmarshal(last, &r) != nil:
		r.Refusal = errUnreached
	case r.Refusal == nil && !p.admitted:
		r.Refusal = errMoved
	}
	if p.admitted {
		p.client.end(r.Refusal)
	} else {
		p.answer <- r.Refusal
	}
}

func (p *farPlace) handle(_ time.Time, msg *proto.Message) *proto.Error {
	post(p.stream, pack(msg))
	return nil
}

func (p *farPlace) disconnect(how ending) { p.stream.Close([]byte{byte(how)}) }

func post(s cluster.Stream, p parcel) {
	if packet := (cluster.Packet{Kind: uint8(p.kind), Data: p.data}); p.kind == relayParcel {
		s.Offer(packet)
	} else {
		s.Send(packet)
	}
}

// farClient is a client of another node, on its way into a room through this one.
type farClient struct {
	server *Server
	stream cluster.Stream

	mu sync.Mutex
	// place is nil until it has one. early has what came before that, and ended how its socket did.
	place place
	early []cluster.Packet
	ended *ending
}

func (c *farClient) deliver(p parcel) { post(c.stream, p) }

func (c *farClient) end(reason *proto.Error) { c.stream.Close(toJSON(reply{Refusal: reason})) }

func (c *farClient) join(a *applicant, via string) {
	var p place
	var err error
	if via != "" {
		p, err = c.server.node.forward(via, "", a, c)
	} else {
		p, err = c.server.rooms.admit(a, c)
	}
	if err != nil {
		c.end(c.server.explain(err))
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.place = p
	for _, packet := range c.early {
		c.pass(packet)
	}
	if c.early = nil; c.ended != nil {
		p.disconnect(*c.ended)
	}
}

func (c *farClient) Receive(packet cluster.Packet) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.place == nil {
		c.early = append(c.early, packet)
	} else {
		c.pass(packet)
	}
}

func (c *farClient) pass(packet cluster.Packet) {
	refusal := c.server.guard(func() *proto.Error {
		msg, err := proto.Decode(packet.Data, parcelKind(packet.Kind).isBinary())
		if err != nil {
			return errMalformed
		}
		return c.place.handle(time.Now(), &msg)
	})
	if refusal != nil {
		c.end(refusal)
		c.place.disconnect(cutOff)
	}
}

// Closed takes a client to have hung up only on the word of the node that held its socket.
func (c *farClient) Closed(last []byte, lost bool) {
	how := cutOff
	if !lost && len(last) == 1 {
		how = ending(last[0])
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended = &how; c.place != nil {
		c.place.disconnect(how)
	}
}
