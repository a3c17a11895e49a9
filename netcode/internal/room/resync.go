package room

import (
	"slices"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// An admin resync is the fallback to quiet repair. A ballot into the resyncing mode
// stops everyone on one frame, and its new epoch locks old inputs out. Then:
//
//  1. A recheck gives the admin the majority's state, if it was outvoted.
//  2. The admin uploads a snapshot, and the server sends it to every member. The
//     admin loads it too, so that a fault in loading is shared.
//  3. The admin sends a hash of each part of the state, and everyone answers.
//  4. A ballot into the paused mode unlocks the room.

const (
	// maxStrikes is how many resyncs may fail in a row before the match is given up.
	maxStrikes = 3
	// holdFrames is how long play must stay in step for a resync to have succeeded.
	holdFrames = 600
	// serverTime is how long the server has to pass a snapshot on, besides the time to
	// move it at serverBytesPerSecond. After that it goes over the links.
	serverTime           = 1500 * time.Millisecond
	serverBytesPerSecond = 1 << 20
)

type resyncStep uint8

const (
	resyncStarting resyncStep = iota
	resyncPolling
	resyncSaved
	resyncUploaded
	resyncDone
)

type resync struct {
	// loaded is set once the shared snapshot has come, and failure if it was refused.
	loaded  bool
	failure string
	// check waits for the snapshot.
	check *deepCheck

	// The rest is the admin's.
	step     resyncStep
	since    time.Duration
	snapshot []byte
	// unsent has the slots that have not had the snapshot over their link, and
	// unanswered those that have not answered the deep check.
	unsent, unanswered uint8
	objections         []string
}

type deepCheck struct {
	Sum   uint64       `json:"sum"`
	Parts []plain.Part `json:"parts"`
}

// answer is empty for "yes".
type answer struct {
	Parts []string `json:"parts,omitempty"`
	Error string   `json:"error,omitempty"`
}

// wishResync asks for a resync. forced is set if a desync, or a failed resync, calls for it.
func (c *core) wishResync(reason string, forced bool) {
	info, frame := *c.term.Match, c.match.session.Confirmed()
	if forced && info.Resyncs > 0 && frame-info.ResyncAt < holdFrames {
		info.Strikes++
	} else {
		info.Strikes = 0
	}
	if info.Strikes >= maxStrikes {
		c.wishFor(inLobby, "The match was stopped after %d failed resyncs. %s", maxStrikes, reason)
		return
	}
	info.Resyncs, info.ResyncAt = info.Resyncs+1, frame
	c.election.wish = &wish{mode: resyncing, reason: reason, match: &info}
}

func (c *core) runResync() {
	r := &c.match.resync
	if r.check != nil && r.loaded {
		c.send(c.admin(), kindAnswer, c.compareParts(r.check), nil)
		r.check = nil
	}
	if !c.isAdmin() || c.election.wish != nil {
		return
	}
	switch r.step {
	case resyncStarting:
		r.step = resyncPolling
		c.openPoll(c.match.session.Confirmed())
	case resyncPolling:
		if c.pollDone() {
			c.expelSlots(c.match.repair.poll.voting)
			r.step, r.since, r.snapshot = resyncSaved, c.now, encodeSnapshot(c.term, c.match.session.Save())
			r.unsent, r.unanswered = c.term.presence(), c.term.presence()
		}
	case resyncSaved:
		// The server takes a snapshot only from the admin that it knows.
		if c.serverAgrees(c.term.Stamp) {
			c.network.ToServer(proto.Live{Snapshot: &proto.Snapshot{Share: true, Data: r.snapshot}})
			r.step, r.since = resyncUploaded, c.now
		} else if !c.server.online || c.now-r.since > serverTime {
			r.step = resyncUploaded
		}
	case resyncUploaded:
		c.shareOverLinks()
		c.awaitAnswers()
	case resyncDone:
	}
}

// shareOverLinks sends the snapshot to players that the server does not reach.
func (c *core) shareOverLinks() {
	r := &c.match.resync
	late := c.now-r.since > serverTime+time.Duration(len(r.snapshot))*time.Second/serverBytesPerSecond
	for slot, p := range c.players {
		if (r.unsent&r.unanswered)>>slot&1 != 0 && (late || !c.server.online || !p.listed.Online) {
			r.unsent &^= 1 << slot
			c.send(p, kindShared, nil, r.snapshot)
		}
	}
}

func (c *core) awaitAnswers() {
	r := &c.match.resync
	switch {
	case r.unanswered != 0:
		if c.now-r.since > 2*c.transferTime() {
			r.step = resyncDone
			c.expelSlots(r.unanswered)
		}
	case len(r.objections) > 0:
		c.wishResync(strings.Join(r.objections, " "), true)
	default:
		c.match.repair.culprits = [rollback.MaxSlots]time.Duration{}
		c.wishFor(paused, "%s Everyone is back in step.", c.term.Reason)
	}
}

func (c *core) onShared(in incoming) error {
	if c.term.Mode == resyncing {
		c.loadShared(c.parseSnapshot(in.blob))
	}
	return nil
}

// loadShared loads the resync's snapshot, whichever way it came.
func (c *core) loadShared(snap *snapshot, err error) {
	r, s := &c.match.resync, c.match.session
	if r.loaded || err == nil && snap.Term.Stamp != c.term.Stamp {
		return
	}
	var change rollback.Change
	if err == nil {
		change, err = c.loadWorld(snap.Saved)
	}
	r.loaded = true
	if err != nil {
		r.failure = err.Error()
		c.notify("The resync's copy of the match was refused: %v.", err)
	} else if len(change.Fields) > 0 {
		c.publishFinding(change, "an admin resync")
	}
	if c.isAdmin() {
		c.broadcast(kindDeepCheck, deepCheck{Sum: s.ConfirmedSum(), Parts: plain.Parts(s.ConfirmedWorld().State.Value())})
	}
}

func (c *core) onDeepCheck(_ incoming, check *deepCheck) error {
	c.match.resync.check = check
	return nil
}

func (c *core) compareParts(check *deepCheck) answer {
	s := c.match.session
	a := answer{Error: c.match.resync.failure}
	for _, part := range plain.Parts(s.ConfirmedWorld().State.Value()) {
		if !slices.Contains(check.Parts, part) {
			a.Parts = append(a.Parts, part.Name)
		}
	}
	if len(a.Parts) == 0 && s.ConfirmedSum() != check.Sum {
		a.Parts = []string{"its encoding"}
	}
	return a
}

func (c *core) onAnswer(in incoming, a *answer) error {
	r := &c.match.resync
	if r.unanswered>>in.slot&1 == 0 {
		return nil
	}
	r.unanswered &^= 1 << in.slot
	switch name := c.nameOf(in.from.ID); {
	case a.Error != "":
		r.objections = append(r.objections, name+" could not load the saved game: "+clip(a.Error, maxDetailRunes)+".")
	case len(a.Parts) > 0:
		r.objections = append(r.objections, name+"'s game still differs in "+clip(strings.Join(a.Parts, ", "), maxDetailRunes)+".")
	}
	return nil
}
