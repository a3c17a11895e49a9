package match

import (
	"slices"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

const (
	// maxStrikes is how many resyncs may fail in a row before the match is given up.
	maxStrikes = 3
	// A player may cause as many, and one more for each faultEvery frames, before they forfeit.
	faultEvery = 5 * 60 * 60
	// holdFrames is how long play must stay in step for a resync to have succeeded.
	holdFrames = 600
	// serverTime is how long the server has to pass a snapshot on, besides the time to move
	// it: up at slowBytesPerSecond, and down at serverBytesPerSecond. After that it goes over
	// the links.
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

// resync is the fallback to quiet repair. A ballot into the resyncing mode stops everyone
// on one frame, and its new epoch locks old inputs out. Then:
//
//  1. A recheck gives the admin the majority's state, if it was outvoted.
//  2. The admin uploads a snapshot, and the server sends it to every member. The
//     admin loads it too, so that a fault in loading is shared.
//  3. The admin sends a hash of each part of the state, and everyone answers.
//  4. A ballot into the paused mode unlocks the room.
type resync struct {
	match *Match
	// loaded is set once the shared snapshot has come, and failure if it was refused.
	loaded   bool
	loadedAt time.Duration
	failure  string
	// check waits for the snapshot.
	check *message.DeepCheckBody

	// The rest is the admin's.
	step     resyncStep
	since    time.Duration
	snapshot []byte
	// unsent has the slots that have not had the snapshot over their link, and
	// unanswered those that have not answered the deep check.
	unsent, unanswered term.Slots
	objections         []term.Objection
}

// callResync is for the admin, who gives the term's record of the match and any slots that are at
// fault. A resync that is needed soon after the last shows that that failed.
func (m *Match) callResync(info term.Match, reason term.Reason, faulty term.Slots) {
	frame := m.Confirmed()
	switch soon := info.Resyncs > 0 && frame-info.ResyncAt < m.Frames(holdFrames); {
	case !soon:
		info.Strikes = 0
	case reason.Code != term.ResyncAsked:
		info.Strikes++
	}
	for slot := range faulty.All {
		info.Faults[slot]++
	}
	exhausted := info.Strikes >= maxStrikes
	switch slot := culprit(&info.Faults); {
	case slot >= 0 && m.me.Player(slot) != nil && (exhausted || info.Faults[slot] > maxStrikes+int(frame/m.Frames(faultEvery))):
		id := m.me.Player(slot).ID
		info.Strikes, info.Faults[slot] = 0, 0
		m.forfeit(info, id, term.Reason{Code: term.Damaged, Name: m.me.NameOf(id)})
	case exhausted:
		info.Void, reason.Failures = true, info.Strikes
		m.members.ChangeMode(membership.ModeChange{Mode: term.Playing, Reason: reason, Match: &info})
	default:
		info.Resyncs, info.ResyncAt = info.Resyncs+1, frame
		m.members.ChangeMode(membership.ModeChange{Mode: term.Resyncing, Reason: reason, Match: &info})
	}
}

// culprit returns the slot that has caused nearly all the resyncs, and several, or -1. A game that is
// not deterministic damages everyone.
func culprit(faults *[proto.MaxSeats]int) int {
	total := 0
	for _, n := range faults {
		total += n
	}
	return slices.IndexFunc(faults[:], func(n int) bool { return n > 1 && n > 2*(total-n) })
}

func (r *resync) run() {
	m := r.match
	if r.check != nil && r.loaded {
		m.me.Send(m.me.Admin(), message.Answer, r.answer(), nil)
		r.check = nil
	}
	if !m.me.IsAdmin() || m.members.ChangingMode() {
		return
	}
	switch t := m.me.Term(); r.step {
	case resyncStarting:
		r.step = resyncPolling
		m.repair.openPoll(m.Confirmed())
	case resyncPolling:
		if m.repair.pollDone() {
			m.members.Expel(m.repair.poll.voting, "its vote is overdue")
			r.step, r.since, r.snapshot = resyncSaved, m.roster.Now(), EncodeSnapshot(t, m.soundState())
			r.unsent, r.unanswered = t.Present(), t.Present()
		}
	case resyncSaved:
		r.upload()
	case resyncUploaded:
		r.shareOverLinks()
		r.awaitAnswers()
	case resyncDone:
	}
}

// upload waits for the server to know this admin, as it takes a snapshot from no other.
func (r *resync) upload() {
	ro := r.match.roster
	if ro.Server.Agrees(r.match.me.Term().Stamp) {
		ro.Server.Send(proto.Live{Snapshot: &proto.Snapshot{Share: true, Data: r.snapshot}})
		r.step, r.since = resyncUploaded, ro.Now()
	} else if !ro.Server.Online() || ro.Since(r.since) > serverTime {
		r.step = resyncUploaded
	}
}

// shareOverLinks sends the snapshot to players that the server does not reach.
func (r *resync) shareOverLinks() {
	m := r.match
	overdue := func(since time.Duration, bytesPerSecond time.Duration) bool {
		return m.roster.Since(since) > serverTime+time.Duration(len(r.snapshot))*time.Second/bytesPerSecond
	}
	late := overdue(r.since, slowBytesPerSecond)
	if r.loaded { // The admin's own copy is back, so the upload is over.
		late = overdue(r.loadedAt, serverBytesPerSecond)
	}
	for slot, p := range m.me.Players {
		byServer := m.roster.Server.Online() && p.Listed().Online && !late
		if (r.unsent & r.unanswered).Has(slot) && !byServer {
			r.unsent.Remove(slot)
			m.me.Send(p, message.Shared, nil, r.snapshot)
		}
	}
}

func (r *resync) awaitAnswers() {
	switch m := r.match; {
	case r.unanswered != 0:
		if m.roster.Since(r.since) > 2*m.transferTime() {
			r.step = resyncDone
			m.members.Expel(r.unanswered, "its answer to the deep check is overdue")
		}
	case len(r.objections) > 0:
		m.callResync(*m.info, term.Reason{Code: term.StillDiffers, Objections: r.objections}, 0)
	default:
		m.repair.forgive()
		m.changeMode(term.Paused, m.me.Term().Reason)
	}
}

// load takes the shared snapshot, or the error of parsing it.
func (r *resync) load(snap *Snapshot, err error) {
	m := r.match
	if r.loaded || err == nil && snap.Term.Stamp != m.me.Term().Stamp {
		return
	}
	var change rollback.Change
	if err == nil {
		change, err = m.load(snap.Saved)
	}
	m.roster.Trace.Addf("resync: the snapshot came (loaded %t)", err == nil)
	if r.loaded, r.loadedAt = true, m.roster.Now(); err != nil {
		r.failure = err.Error()
		m.roster.Notices.AddError(notice.ResyncCopyRefused, err)
	} else if len(change.Fields) > 0 {
		m.publishFinding(change, "an admin resync")
	}
	if m.me.IsAdmin() {
		m.me.Broadcast(message.DeepCheck, r.ownHashes())
	}
}

func (r *resync) ownHashes() message.DeepCheckBody {
	s := r.match.session
	return message.DeepCheckBody{Sum: s.Sums.ConfirmedSum(), Parts: s.Parts()}
}

func (r *resync) onDeepCheck(_ membership.Incoming, check *message.DeepCheckBody) error {
	r.check = check
	return nil
}

func (r *resync) answer() message.AnswerBody {
	a, own := message.AnswerBody{Error: r.failure}, r.ownHashes()
	for _, part := range own.Parts {
		if !slices.Contains(r.check.Parts, part) {
			a.Parts = append(a.Parts, part.Name)
		}
	}
	if len(a.Parts) == 0 && own.Sum != r.check.Sum {
		a.Parts = []string{"its encoding"}
	}
	return a
}

func (r *resync) onAnswer(in membership.Incoming, a *message.AnswerBody) error {
	if !r.unanswered.Has(in.Slot) {
		return nil
	}
	r.unanswered.Remove(in.Slot)
	agrees := a.Error == "" && len(a.Parts) == 0
	if r.match.roster.Trace.Addf("resync: slot %d answers (agrees %t)", in.Slot, agrees); !agrees {
		r.objections = append(r.objections, term.Objection{
			Name: r.match.me.NameOf(in.From.ID), Error: notice.Clip(a.Error), Parts: notice.Clip(strings.Join(a.Parts, ", ")),
		})
	}
	return nil
}
