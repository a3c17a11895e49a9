package cluster

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/mesh"
	"github.com/hindsight-netplay/hindsight/signal/internal/operator"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
)

// call is what one node asks of another, as JSON. During an upgrade the two may be of
// different releases, so fields are only ever added.
type call struct {
	// Join makes the stream a client's. With Via, its room is on the node at that address.
	Join *rooms.Applicant `json:",omitempty"`
	Via  string           `json:",omitempty"`

	Operate  *rooms.Operation `json:",omitempty"`
	Overview bool             `json:",omitempty"`
	Listings bool             `json:",omitempty"`
	Seeker   *rooms.Seeker    `json:",omitempty"`
	Taken    *taken           `json:",omitempty"`
	Parted   []uint64         `json:",omitempty"`
}

// taken says that a room is now in an epoch of the caller's.
type taken struct {
	Code  string
	Epoch int64
}

// reply ends a stream.
type reply struct {
	Refusal     *proto.Error             `json:",omitempty"`
	Rooms       []operator.Room          `json:",omitempty"`
	Connections int                      `json:",omitempty"`
	Listings    map[string][]rooms.Entry `json:",omitempty"`
	Requeue     bool                     `json:",omitempty"`
}

func toJSON(v any) []byte {
	data, _ := json.Marshal(v) // It is plain data.
	return data
}

func (n *node) accept(stream mesh.Stream, request []byte) (mesh.Handler, func()) {
	far := &farClient{monitor: n.Monitor, stream: stream}
	return far, func() {
		n.Work.Go(func() {
			var c call
			switch err := json.Unmarshal(request, &c); {
			case err != nil:
				far.End(refuse.ErrMalformed)
			case c.Join != nil:
				far.placed(n.admitFar(c, far))
			default:
				stream.Close(toJSON(n.answer(c)))
			}
		})
	}
}

func (n *node) admitFar(c call, client rooms.Line) (rooms.Place, error) {
	if c.Via != "" {
		return n.forward(c.Via, "", c.Join, client)
	}
	return n.rooms.Admit(c.Join, client)
}

func (n *node) Survey() operator.Survey {
	replies, unreached := n.callOthers(call{Overview: true})
	lapsed, err := n.Store.LapsedNodes()
	n.Monitor.NoteFailure(err)
	s := operator.Survey{Nodes: 1 + len(replies), Out: slices.Compact(slices.Sorted(slices.Values(append(unreached, lapsed...))))}
	for _, r := range append(replies, n.answer(call{Overview: true})) {
		s.Rooms, s.Connections = append(s.Rooms, r.Rooms...), s.Connections+r.Connections
	}
	return s
}

func (n *node) answer(c call) (r reply) {
	switch {
	case c.Operate != nil:
		if err := n.rooms.Operate(*c.Operate); err != nil {
			r.Refusal = n.Monitor.Explain(err)
		}
	case c.Overview:
		r.Rooms, r.Connections = n.rooms.Describe(), n.connections()
	case c.Listings:
		r.Listings = n.rooms.Listings()
	case c.Seeker != nil:
		r.Requeue = n.rooms.HasCompanyFor(*c.Seeker)
	case c.Parted != nil:
		n.rooms.AddPartings(c.Parted)
	case c.Taken != nil:
		n.rooms.Lose(c.Taken.Code, c.Taken.Epoch)
	}
	return r
}

// call asks the node at an address.
func (n *node) call(address string, c call) (r reply, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*rooms.SaveTime)
	defer cancel()
	last, err := n.mesh.Call(ctx, address, toJSON(c))
	if err != nil || json.Unmarshal(last, &r) != nil {
		return r, refuse.ErrUnreached
	}
	if r.Refusal != nil {
		return r, r.Refusal
	}
	return r, nil
}

// callOthers returns the replies of those that it reaches, and the addresses of those that it does not.
func (n *node) callOthers(c call) (replies []reply, unreached []string) {
	var mu sync.Mutex
	var calls sync.WaitGroup
	for _, other := range n.lease.Others() {
		calls.Go(func() {
			r, err := n.call(other.URL, c)
			mu.Lock()
			defer mu.Unlock()
			if err == nil {
				replies = append(replies, r)
			} else {
				unreached = append(unreached, other.URL)
			}
		})
	}
	calls.Wait()
	return replies, unreached
}
