package room

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// claimEvery is how often a claim is repeated while it stands.
const claimEvery = 150 * time.Millisecond

// server is what a member knows of the signalling server.
type server struct {
	code string
	// online is set from the first picture of the room on a socket until its end.
	online bool
	room   proto.Room
	// termSince is when the server's term last changed, or this member came online.
	termSince time.Duration
	// unopposed is when this member's term was last not outranked by the server's.
	unopposed time.Duration
	// unusable is the seed of a match whose snapshot on the server has failed to load.
	unusable uint64

	// reported is the term and the promise that the server has been told of, if told
	// is set.
	reported [2]proto.Stamp
	told     bool
	claimed  time.Duration
}

// FromServer takes a live message. The driver handles ICE, Signal and Error itself.
func (c *core) FromServer(now time.Duration, msg proto.Live) {
	if msg.Joined != nil && c.mesh == nil {
		c.self.ID, c.server.code = msg.Joined.ID, msg.Joined.Code
		c.open()
	}
	if !c.setTime(now) {
		return
	}
	switch {
	case msg.Relay != nil:
		c.mesh.FromRelay(msg.Relay.Peer, msg.Relay.Data)
		return
	case msg.Joined != nil, msg.Probe:
		c.server.told = false
	case msg.Room != nil:
		c.takePicture(msg.Room)
	case msg.Grant != nil:
		c.onGrant(*msg.Grant)
	case msg.Snapshot != nil:
		c.onServerSnapshot(msg.Snapshot)
	}
	c.react()
}

// ServerLost says that the socket has ended.
func (c *core) ServerLost(now time.Duration) {
	c.setTime(now)
	c.server.online = false
	c.following.founding = founding{}
}

func (c *core) takePicture(room *proto.Room) {
	if !c.server.online || room.Term.Stamp != c.server.room.Term.Stamp {
		c.server.termSince = c.now
	}
	c.server.online, c.server.room = true, *room
	for _, p := range c.peers {
		p.gone, p.listed = p.gone || p.listed.ID != 0, proto.Member{}
	}
	for _, m := range room.Members {
		if m.ID != c.self.ID || m.Life == c.self.Life {
			p := c.peer(m.Peer)
			p.gone, p.listed = false, m
		}
	}
	c.forgetPeers()
}

// serverAdmin returns the admin of the server's term, if it is online and in office.
func (c *core) serverAdmin() *peer {
	t := &c.server.room.Term
	for _, s := range t.Seats {
		if p := c.find(s); s.ID == t.Admin && c.server.online && p != nil && p.listed.Online && p.listed.Holds {
			return p
		}
	}
	return nil
}

// serverAgrees reports whether the server knows a term as the current one.
func (c *core) serverAgrees(stamp proto.Stamp) bool {
	return c.server.online && c.server.room.Term.Stamp == stamp
}

// report keeps the server told of this member's term.
func (c *core) report() {
	stamps := [2]proto.Stamp{1: c.election.promised}
	if c.seated {
		stamps[0] = c.term.Stamp
	}
	if !c.server.online || c.server.told && stamps == c.server.reported {
		return
	}
	c.server.reported, c.server.told = stamps, true
	report := &proto.Report{Side: c.side()}
	if c.seated {
		report.Term = c.term.summary()
	}
	c.network.ToServer(proto.Live{Report: report})
}

// claim asks the server to grant a term. Its refusal is silent.
func (c *core) claim(next *term, electorates [][]proto.Peer) {
	if c.server.online && c.now-c.server.claimed >= claimEvery {
		c.server.claimed = c.now
		c.network.ToServer(proto.Live{Claim: &proto.Claim{Base: c.server.room.Term.Stamp, Term: *next.summary(), Electorates: electorates}})
	}
}

func (c *core) onGrant(stamp proto.Stamp) {
	c.server.told = false // The server now takes this member to hold the term.
	if b := c.election.ballot; b != nil && b.next.Stamp == stamp {
		b.granted = true
	}
	if f := &c.following.founding; f.term != nil && f.term.Stamp == stamp && !c.seated {
		c.found()
	}
}

func (c *core) onServerSnapshot(s *proto.Snapshot) {
	snap, err := c.parseSnapshot(s.Data)
	switch {
	case c.following.founding.fetching:
		c.following.founding = founding{fetched: true, snapshot: snap}
		if err != nil && len(s.Data) > 0 {
			c.notify("The server's copy of the match is unusable: %v.", err)
		}
	case c.inOffice() && c.term.Mode == resyncing:
		c.loadShared(snap, err)
	}
}
