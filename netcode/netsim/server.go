package netsim

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

const (
	// socketTimeout is when heartbeats give a silent socket up.
	socketTimeout  = 10 * time.Second
	reconnectAfter = 500 * time.Millisecond
	roomCode       = "simulated"
)

// server runs the real room logic behind simulated sockets.
type server struct {
	net *fabric
	// room is nil while the server is down. record is what its store holds of that.
	room   *hub.Room
	record hub.Record
	*desk
	sockets map[proto.Peer]*socket
	// inspect, if set, sees each message from a member before the room does, and may change it.
	inspect func(from proto.Peer, msg *proto.Live)
	// lose, if set, picks messages that the room never gets, as when the relay is at its limit.
	lose func(proto.Live) bool
}

// socket is a connection between one life of a member and the server.
type socket struct {
	client   *client
	peer     proto.Peer
	join     proto.Join
	attends  attendance
	up, down stream
	// Snapshots go up in chunks, and share the uplink with all else.
	uploader  proto.Uploader
	assembler proto.Assembler
}

func newServer(net *fabric, game string) *server {
	s := &server{net: net, record: hub.Record{Game: game}, desk: newDesk(&net.clock)}
	s.start()
	return s
}

func (s *server) start() {
	if s.room == nil {
		s.desk.start()
		s.sockets = map[proto.Peer]*socket{}
		s.room = hub.Restore(s.net.now, roomCode, s.record, s)
	}
}

// crash stops the server, and its machine resets the sockets.
func (s *server) crash(clients []*client) {
	s.room, s.sockets = nil, nil
	for _, c := range clients {
		if k := c.socket; k != nil {
			k.up.closed = true
			k.down.send(0, func() { c.loseSocket(k) })
		}
	}
}

func (s *server) housekeeping() {
	if s.room == nil {
		return
	}
	s.room.Expire(s.net.now)
	if s.sweep(); s.room.Changed() {
		kept := s.record.Copy
		s.record = s.room.Record()
		s.record.Copy = cmp.Or(s.record.Copy, kept)
	}
}

// Send implements hub.Sockets.
func (s *server) Send(to proto.Peer, msg proto.Live) {
	if k := s.sockets[to]; k != nil {
		k.down.send(0, func() { k.client.fromServer(k, msg) })
	}
}

// Close implements hub.Sockets.
func (s *server) Close(to proto.Peer, reason *proto.Error) {
	if k := s.sockets[to]; k != nil {
		delete(s.sockets, to)
		s.desk.disconnect(k, docket.CutOff)
		k.refuse(reason)
	}
}

func (k *socket) refuse(reason *proto.Error) {
	k.up.closed = true
	k.down.send(0, func() {
		if k.client.socket == k && reason != nil {
			k.client.refusal = reason
		}
		k.client.loseSocket(k)
	})
}

// dial opens a socket, and joins the room through it.
func (s *server) dial(c *client, join proto.Join) *socket {
	k := &socket{client: c, join: join}
	k.up = stream{net: s.net, path: s.net.path(c.machine, Server)}
	k.down = stream{net: s.net, path: s.net.path(Server, c.machine)}
	k.up.send(0, func() {
		peer, refusal := s.room.Join(hub.User{Name: nameOf(c.machine)}, join)
		if refusal != nil {
			k.refuse(refusal)
			return
		}
		k.peer, s.sockets[peer] = peer, k
		entrant := docket.Entrant{ID: peer.ID, Name: s.room.NameOf(peer.ID), Account: c.account}
		s.room.Welcome(peer, join.Key, s.Issue(s.now(), roomCode, entrant, join))
	})
	return k
}

func (s *server) receive(k *socket, msg proto.Live) {
	if msg.Snapshot != nil {
		k.uploader.Add(msg.Snapshot)
		s.upload(k)
		return
	}
	if msg.Relay != nil {
		msg.Relay = &proto.Relay{Peer: msg.Relay.Peer, Data: slices.Clone(msg.Relay.Data)}
	}
	k.up.send(sizeOf(msg), func() { s.handle(k, msg) })
}

func (s *server) upload(k *socket) {
	acked := func() {
		k.uploader.Ack(s.net.now)
		s.upload(k)
	}
	for chunk := k.uploader.Next(s.net.now); chunk != nil; chunk = k.uploader.Next(s.net.now) {
		k.up.send(len(chunk.Data), func() {
			snapshot, err := k.assembler.Add(chunk, true)
			if err != nil {
				panic(err) // The stream keeps order.
			}
			if k.down.send(0, func() { k.client.run(acked) }); snapshot != nil {
				s.handle(k, proto.Live{Snapshot: snapshot})
			}
		})
	}
}

func (s *server) handle(k *socket, msg proto.Live) {
	if s.sockets[k.peer] != k || s.lose != nil && s.lose(msg) {
		return
	}
	if s.inspect != nil {
		s.inspect(k.peer, &msg)
	}
	if msg.Filing != nil {
		receipt, shown := s.file(k, msg.Filing)
		if receipt != nil {
			s.Send(k.peer, proto.Live{Receipt: receipt})
		}
		if msg = (proto.Live{Shown: shown}); shown == nil {
			return
		}
	}
	if msg.Roll != nil {
		msg.Roll = &proto.Roll{Refereed: s.referee != nil}
	}
	if refusal := s.room.Handle(s.net.now, k.peer, msg); refusal != nil {
		s.disconnect(k, false)
		k.refuse(refusal)
	}
	if msg.Claim != nil { // A grant leaves only once it is saved.
		s.housekeeping()
	}
}

func (s *server) disconnect(k *socket, hungUp bool) {
	if s.sockets[k.peer] == k {
		delete(s.sockets, k.peer)
		s.room.Disconnect(s.net.now, k.peer, hungUp)
		s.desk.disconnect(k, map[bool]docket.Presence{true: docket.HungUp, false: docket.CutOff}[hungUp])
	}
}

// sizeOf returns about how many bytes a member's message takes.
func sizeOf(msg proto.Live) int {
	switch {
	case msg.Relay != nil:
		return len(msg.Relay.Data)
	case msg.Journal != nil:
		return len(msg.Journal.Data)
	case msg.Filing != nil:
		data, _ := (&proto.Message{Live: msg}).Append(nil)
		return len(data)
	default:
		return 200
	}
}

func nameOf(machine int) string { return fmt.Sprint("Player ", machine+1) }
