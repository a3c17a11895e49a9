package match

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// entryEvery is how often the admin adds to the server's journal. With watchers there, it does so
	// at each checkpoint, after watchedEvery at the earliest.
	entryEvery, watchedEvery = time.Second, 80 * time.Millisecond
	// The snapshot under it is replaced after snapshotEvery. A large one is replaced less
	// often, to stay under snapshotBytesPerSecond, until the journal passes longJournal.
	snapshotEvery          = 3 * time.Second
	snapshotBytesPerSecond = 32 << 10
	longJournal            = proto.MaxJournalBytes / 4
	// busyBytes on their way to a member who is there keep a snapshot from starting.
	busyBytes = 32 << 10
)

// backup keeps the server's copy of a match fresh, for when every player reloads at once, and for its watchers.
// A state may be large and the admin's uplink slow, so the copy is a snapshot that may be
// old, and a journal of the inputs since.
type backup struct {
	match *replica
	// socket and loads are those under which the rest holds. The server may have restarted
	// since, and inputs don't lead from an old snapshot to a state that was loaded.
	socket time.Duration
	loads  int
	begun  bool

	// uploads are the snapshots that the server has not said that it keeps. covered is the
	// frame of the last that it has.
	uploads []upload
	covered wire.Frame
	// latest is the last upload, and journalBytes what has been written since.
	latest       upload
	journalBytes int

	// The journal has the frames up to written, and that term, as of writtenAt.
	written     wire.Frame
	writtenTerm proto.Stamp
	writtenAt   time.Duration
	// flushed is how far it goes on past what is agreed.
	flushed wire.Frame
	// unsent has the pieces that wait their turn, which is from turn on.
	unsent []proto.Journal
	turn   time.Duration
}

type upload struct {
	sum   uint32
	frame wire.Frame
	at    time.Duration
}

// BackUp does the admin's part in that.
func (m *Match) BackUp() { m.backup.run() }

func (b *backup) run() {
	m, t, server := b.match, b.match.me.Term(), &b.match.roster.Server
	if !server.Agrees(t.Stamp) || t.Mode == term.Resyncing {
		return
	}
	if broken := b.written < m.session.Inputs.Oldest(); !b.begun || broken || b.socket != server.OnlineSince() || b.loads != m.loads {
		b.begin()
	}
	if b.snapshotDue() {
		snap := m.agreedSnapshot()
		b.upload(snap.frame, snap.data)
	}
	switch waited := m.roster.Since(b.writtenAt); {
	case len(b.unsent) > 0:
	case !t.Running():
		b.flush()
	case waited >= entryEvery, t.DropIn() && b.writtenTerm != t.Stamp: // The copy needs a newcomer's seat.
		b.write()
	case waited >= watchedEvery && (b.written < m.Agreed() || b.writtenTerm != t.Stamp) && server.Watched():
		b.write()
	}
	b.send(false)
}

// FlushBackup adds the frames since the last checkpoint too, once all players have stopped on the same one.
func (m *Match) FlushBackup() {
	m.backup.flush()
	m.backup.send(true)
}

func (b *backup) flush() {
	m := b.match
	if !b.begun || b.written < m.session.Inputs.Oldest() || !m.roster.Server.Agrees(m.me.Term().Stamp) {
		return
	}
	b.write()
	for from := b.written; max(from, b.flushed) < m.Confirmed(); from = b.flushed {
		b.flushed = b.add(nil, from, m.Confirmed())
	}
}

// begin starts from the oldest row held. If the server still has an earlier admin's copy,
// the journal then carries that on until the new snapshot is there.
func (b *backup) begin() {
	m := b.match
	*b = backup{match: m, socket: m.roster.Server.OnlineSince(), loads: m.loads, begun: true, written: m.session.Inputs.Oldest()}
	if b.written == 0 && m.loads == 0 { // The start of a match follows from its term.
		b.upload(0, EncodeSnapshot(m.me.Term(), rollback.Saved{}))
	}
}

func (b *backup) snapshotDue() bool {
	m := b.match
	busy := func(p *roster.Peer) bool { return p.Link.QueuedBytes(link.Bulk) > busyBytes && m.roster.Heard(p) }
	if slices.ContainsFunc(m.roster.Others(), busy) {
		return false
	}
	if b.latest.sum == 0 {
		return true
	}
	period := max(snapshotEvery, time.Duration(len(m.session.Sums.Base().Data))*time.Second/snapshotBytesPerSecond)
	switch waited := m.roster.Since(b.latest.at); {
	case len(b.uploads) > 0: // It is on its way, unless the server has dropped it.
		return waited >= 2*period
	case m.Agreed() == b.latest.frame:
		return false
	default:
		return waited >= period || b.journalBytes > longJournal
	}
}

func (b *backup) upload(frame wire.Frame, snapshot []byte) {
	const remembered = 4
	ro := b.match.roster
	b.latest, b.journalBytes = upload{proto.SnapshotSum(snapshot), frame, ro.Now()}, 0
	b.uploads = append(b.uploads[max(0, len(b.uploads)-remembered):], b.latest)
	ro.Server.Send(proto.Live{Snapshot: &proto.Snapshot{Data: snapshot}})
}

// Stored takes the server's word that it keeps a snapshot.
func (k *Keeper) Stored(sum uint32) {
	if k.match == nil {
		return
	}
	b := &k.match.backup
	if i := slices.IndexFunc(b.uploads, func(u upload) bool { return u.sum == sum }); i >= 0 {
		// The entry with the newest term may be among those that the server now forgets.
		b.covered, b.uploads, b.writtenTerm = b.uploads[i].frame, b.uploads[i+1:], proto.Stamp{}
	}
}

// write sends the frames that every player has agreed on. No ballot undoes those.
func (b *backup) write() {
	m, t := b.match, b.match.me.Term()
	for b.written < m.Agreed() || b.writtenTerm != t.Stamp {
		var changed *term.Term
		if b.writtenTerm != t.Stamp {
			changed = t
		}
		b.written, b.writtenTerm = b.add(changed, b.written, m.Agreed()), t.Stamp
	}
}

// add queues one entry, and returns its end.
func (b *backup) add(changed *term.Term, first, last wire.Frame) wire.Frame {
	m := b.match
	stretch, end := m.session.Sums.Stretch(first, last, proto.MaxEntryBytes/2)
	entry := encodeEntry(changed, stretch)
	b.writtenAt, b.journalBytes = m.roster.Now(), b.journalBytes+len(entry)
	for _, piece := range cutEntry(entry) {
		b.unsent = append(b.unsent, proto.Journal{End: uint32(end), Data: piece})
	}
	return end
}

// send paces the pieces of a large entry, unless all must go now. They share the uplink with the inputs.
func (b *backup) send(all bool) {
	ro := b.match.roster
	for ; len(b.unsent) > 0 && (all || ro.Now() >= b.turn); b.unsent = b.unsent[1:] {
		piece := b.unsent[0]
		piece.Covered = uint32(b.covered)
		if ro.Server.Send(proto.Live{Journal: &piece}); len(b.unsent) > 1 && b.unsent[1].End == piece.End && len(piece.Data) > pieceBytes {
			b.turn = ro.Now() + pieceBytes*time.Second/snapshotBytesPerSecond
		}
	}
}
