package signal

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/cluster"
	"github.com/hindsight-netplay/hindsight/signal/internal/operator"
)

// call is what one node asks of another, as JSON. During an upgrade the two may be of
// different releases, so fields are only ever added.
type call struct {
	// Join makes the stream a client's. With Via, its room is on the node at that address.
	Join *applicant `json:",omitempty"`
	Via  string     `json:",omitempty"`

	Operate  *operation `json:",omitempty"`
	Overview bool       `json:",omitempty"`
	Listings bool       `json:",omitempty"`
	Seeker   *seeker    `json:",omitempty"`
	Taken    *taken     `json:",omitempty"`
	Parted   []uint64   `json:",omitempty"`
}

// taken says that a room is now in an epoch of the caller's.
type taken struct {
	Code  string
	Epoch int64
}

// reply ends a stream.
type reply struct {
	Refusal     *proto.Error       `json:",omitempty"`
	Rooms       []operator.Room    `json:",omitempty"`
	Connections int                `json:",omitempty"`
	Listings    map[string][]entry `json:",omitempty"`
	Requeue     bool               `json:",omitempty"`
}

func toJSON(v any) []byte {
	data, _ := json.Marshal(v) // It is plain data.
	return data
}

func (n *node) accept(stream cluster.Stream, request []byte) (cluster.Handler, func()) {
	s, far := n.server, &farClient{server: n.server, stream: stream}
	return far, func() {
		s.goAside(func() {
			var c call
			switch err := json.Unmarshal(request, &c); {
			case err != nil:
				far.end(errMalformed)
			case c.Join != nil:
				far.join(c.Join, c.Via)
			default:
				stream.Close(toJSON(n.answer(c)))
			}
		})
	}
}

func (n *node) answer(c call) (r reply) {
	switch s := n.server; {
	case c.Operate != nil:
		if err := s.operate(*c.Operate, nil); err != nil {
			r.Refusal = s.explain(err)
		}
	case c.Overview:
		r.Rooms, r.Connections = s.rooms.describe(), s.meters.connections.Held()
	case c.Listings:
		r.Listings = s.rooms.directory.all()
	case c.Seeker != nil:
		r.Requeue = s.rooms.hasCompanyFor(*c.Seeker, n.id)
	case c.Parted != nil:
		s.rooms.partings.add(c.Parted)
	case c.Taken != nil:
		if room := s.rooms.find(c.Taken.Code); room != nil && room.storedEpoch() < c.Taken.Epoch {
			s.rooms.lose(room)
		}
	}
	return r
}

// call asks the node at an address.
func (n *node) call(address string, c call) (r reply, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*saveTime)
	defer cancel()
	last, err := n.mesh.Call(ctx, address, toJSON(c))
	if err != nil || json.Unmarshal(last, &r) != nil {
		return r, errUnreached
	}
	if r.Refusal != nil {
		return r, r.Refusal
	}
	return r, nil
}

// callOthers returns the replies of those that it reaches, and how many it does not. A server
// that is alone has none.
func (n *node) callOthers(c call) (replies []reply, unreached int) {
	if n == nil {
		return nil, 0
	}
	var mu sync.Mutex
	var calls sync.WaitGroup
	others := n.lease.Others()
	for _, other := range others {
		calls.Go(func() {
			if r, err := n.call(other.URL, c); err == nil {
				mu.Lock()
				defer mu.Unlock()
				replies = append(replies, r)
			}
		})
	}
	calls.Wait()
	return replies, len(others) - len(replies)
}
