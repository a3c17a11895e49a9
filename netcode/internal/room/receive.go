package room

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/view"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// FromPeer takes a packet from either channel of a WebRTC link.
func (r *Room) FromPeer(now time.Duration, from proto.Peer, data []byte) {
	if r.roster.SetTime(now) {
		r.roster.Mesh().FromLink(from, data)
	}
}

// SetRoute says how the WebRTC link to a peer runs, or with ui.Relay that it is down.
func (r *Room) SetRoute(to proto.Peer, route ui.Route) { r.roster.SetRoute(to, route) }

// FromServer takes a live message. The driver handles ICE, Signal and Error itself.
func (r *Room) FromServer(now time.Duration, msg proto.Live) {
	if msg.Joined != nil && r.roster.Mesh() == nil {
		r.roster.Join(*msg.Joined, r.secret, receiver{r})
		r.lobby.Table.Open()
	}
	if msg.Joined != nil {
		r.roster.Server.SetJoined(msg.Joined)
		r.chat.TurnOff(msg.Joined.NoChat)
		r.members.Recall(r.witness.Joined(msg.Joined))
	}
	switch {
	case !r.roster.SetTime(now):
		return
	case msg.Relay != nil:
		r.roster.FromRelay(msg.Relay)
		return
	case msg.Stored != 0:
		r.matches.Stored(msg.Stored)
	case msg.Receipt != nil:
		r.witness.Receipt(msg.Receipt)
	case msg.Roll != nil:
		r.roster.Roll.Set(msg.Roll)
	case msg.Shown != nil:
		r.witness.Shown(msg.Shown)
	case msg.Mute != nil:
		r.chat.SetMuted(msg.Mute)
	case msg.Requeue:
		r.roster.Server.SetRequeue()
	case msg.Chat != nil:
		r.chat.FromServer(msg.Chat)
	case msg.Journal != nil && r.me.Watching():
		r.watcher.TakeEntry(msg.Journal)
	case msg.Snapshot != nil && r.me.Watching():
		r.watcher.TakeSnapshot(msg.Snapshot.Data)
	case msg.Snapshot == nil:
		r.members.FromServer(msg, r.audience.Dismiss)
	case r.members.Fetching() && !r.roster.Server.Term().Playing:
		r.members.Fetched(r.backup.Parse(msg.Snapshot.Data))
	case r.members.Fetching():
		r.members.Fetched(r.savedMatch(msg.Snapshot.Data))
	default:
		r.matches.LoadShared(msg.Snapshot.Data)
	}
	r.react()
}

// savedMatch returns the server's copy of the match, or nil if it has no usable one.
func (r *Room) savedMatch(data []byte) *membership.Saved {
	usable := func(err error) bool {
		if err != nil {
			r.roster.Notices.AddError(notice.ServerCopyRefused, err)
		}
		return err == nil
	}
	if len(data) == 0 || r.backup.Parse(data) != nil { // A lobby's last copy can arrive after the start.
		return nil
	}
	snap, err := r.matches.ParseSnapshot(data)
	if !usable(err) {
		return nil
	}
	return &membership.Saved{Term: snap.Term, Load: func() bool { return usable(r.matches.Restore(snap)) }}
}

// ServerLost says that the socket has ended.
func (r *Room) ServerLost(now time.Duration) {
	r.roster.SetTime(now)
	r.members.ServerLost()
}

// receiver is the link.Handler of a Room.
type receiver struct{ room *Room }

func (h receiver) Message(from *link.Link, data []byte) error {
	r := h.room
	if !r.active() {
		return nil
	}
	err := r.dispatch(r.roster.Peer(from.Peer), data)
	if err != nil {
		r.roster.Notices.Add(notice.Notice{Kind: notice.LinkClosed, Name: r.me.NameOf(from.Peer.ID), Detail: err.Error()})
	}
	r.react()
	return err
}

func (h receiver) Datagram(from *link.Link, data []byte) error {
	switch r := h.room; {
	case len(data) == 0:
	case data[0] != message.PointerDatagram && !r.active():
		return nil
	case data[0] == message.VouchedDatagram:
		return r.matches.ReceiveVouched(from.Peer, data[1:])
	case data[0] == message.InputDatagram:
		return r.matches.ReceiveInput(from.Peer, data[1:])
	case data[0] == message.PointerDatagram:
		return r.lobby.Table.ReceivePointer(r.roster.Peer(from.Peer), data[1:])
	}
	return wire.ErrMalformed
}

// receiveOwn delivers what this member has sent itself, and reports whether there was any.
func (r *Room) receiveOwn() (delivered bool) {
	for data := r.roster.TakeOwn(); data != nil; data = r.roster.TakeOwn() {
		if err := r.dispatch(r.roster.Self, data); err != nil {
			r.fail(view.RoomFault, err)
		}
		delivered = true
	}
	return delivered
}

// dispatch hands a reliable message to the part that it is for.
func (r *Room) dispatch(from *roster.Peer, data []byte) error {
	m, err := message.Parse(data)
	if err != nil {
		return err
	}
	in, admitted := r.me.Admit(from, m)
	if !admitted {
		return nil
	}
	switch m.Kind.Topic() {
	case message.ForMembership:
		return r.members.Receive(in)
	case message.ForAudience:
		return r.audience.Receive(in)
	case message.ForFollower:
		return r.follower.Receive(in)
	case message.ForWitness:
		return r.witness.Receive(in)
	case message.ForChat:
		return r.chat.Receive(in)
	case message.ForLobby:
		return r.lobby.Receive(in)
	default:
		return r.matches.Receive(in)
	}
}
