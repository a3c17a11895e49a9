package room

import (
	"math/rand/v2"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// idleTick is how often a member needs Tick when no frame is due.
const idleTick = 40 * time.Millisecond

// core is the part of a Member that does not depend on the game's types.
type core struct {
	game     game
	network  Network
	observer func(uint64, netcode.Tick, uint64)
	rng      *rand.Rand
	secret   uint64
	now      time.Duration

	self  *peer
	peers []*peer
	// mesh is nil until the server has given this member an ID.
	mesh *link.Mesh
	// toSelf holds the messages that this member has sent to itself.
	toSelf [][]byte
	server server

	// term is the newest that this member knows, or nil. It plays in it if seated.
	term      *term
	termSince time.Duration
	seated    bool
	wantsSeat bool
	election  election
	following following

	// match is the current one, or else the latest.
	match *match
	lobby lobby
	chat  chat

	fixedDelay  int
	corruptAt   []rollback.Frame
	showResults bool
	notices     []ui.Notice
	departure   departure
	problem     *ui.Problem
	scratch     []byte
}

// setTime starts every call from outside. It reports whether the member is in a room.
func (c *core) setTime(now time.Duration) bool {
	c.now = max(c.now, now)
	if c.mesh == nil {
		return false
	}
	c.mesh.SetTime(c.now)
	return true
}

// FromPeer takes a packet from either channel of a WebRTC link.
func (c *core) FromPeer(now time.Duration, from proto.Peer, data []byte) {
	if c.setTime(now) {
		c.mesh.FromLink(from, data)
	}
}

// Tick simulates the frames that are due and runs the timers. It returns when to
// call it next. A late call catches up.
func (c *core) Tick(now time.Duration) (next time.Duration) {
	next = now + idleTick
	if !c.setTime(now) {
		return next
	}
	c.mesh.Tick()
	if c.simulating() {
		next = min(next, c.advanceMatch())
	}
	c.react()
	return next
}

// react does whatever the member's state now calls for.
func (c *core) react() {
	c.depart()
	for again := true; again && c.active(); {
		c.keepLinks()
		c.weighRumours()
		if c.seated {
			c.govern()
		} else {
			c.follow()
		}
		c.answerProposals()
		if c.inOffice() {
			c.runLobby()
			c.runMatch()
			c.serveAudience()
		}
		c.runChat()
		c.report()
		again = c.deliverToSelf()
	}
	c.scratch = c.beacon().append(c.scratch[:0])
	c.mesh.SetBeacon(c.scratch)
}

// active reports whether the member still takes part in the room.
func (c *core) active() bool { return c.problem == nil && !c.departure.saidBye }

// inOffice reports whether this member plays in a term that is not about to end.
func (c *core) inOffice() bool { return c.seated && !c.election.held }

// isAdmin reports whether this member is the admin of its term.
func (c *core) isAdmin() bool { return c.seated && c.term.Admin == c.self.ID }

// slot returns this member's place in the term, or -1.
func (c *core) slot() int {
	if !c.seated {
		return -1
	}
	return c.term.slotOf(c.self.Peer)
}

// admin returns who this member takes orders from, which may be itself, or nil.
func (c *core) admin() *peer {
	if c.seated {
		return c.peer(c.term.Seats[c.term.slotOfID(c.term.Admin)].Peer)
	}
	return c.following.host
}

func (c *core) fail(code, text string) {
	if c.problem == nil {
		c.problem = &ui.Problem{Code: code, Text: text}
		c.standAside()
		c.report()
	}
}
