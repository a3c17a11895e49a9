package match

import (
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
)

// After an answer with no command, or a failure, a seat is not asked about for so long.
const (
	thinkAgain     = 500 * time.Millisecond
	thinkAfterFail = 5 * time.Second
)

// Question is a move that the driver is to work out, by netcode.Think.
type Question struct {
	Data []byte

	match      uint64
	slot, seat int
	// landed counts the slot's commands in the state that is thought about.
	landed uint32
}

// Thinker asks for the moves of the seats that this machine thinks for, one at a time.
type Thinker struct {
	roster *roster.Roster
	toMove func(state rollback.State, seat int) bool
	outbox *rollback.Outbox
	// Autoplay has it think for this machine's own players too.
	Autoplay bool

	question *Question
	// last is the slot that was last asked about, and resting has until when each is not.
	last    int
	resting [rollback.MaxSlots]time.Duration
	failed  uint64
}

// Question returns the one that awaits its answer, or nil.
func (t *Thinker) Question() *Question { return t.question }

// run takes the match that this member plays, or nil.
func (t *Thinker) run(m *Match) {
	if q := t.question; q != nil && !t.stands(m, q) {
		t.question = nil
	}
	if m == nil || t.question != nil || t.toMove == nil {
		return
	}
	w := m.session.ConfirmedWorld()
	for i := range m.machine.Slots {
		slot := (t.last + 1 + i) % m.machine.Slots
		q := Question{match: m.Seed(), slot: slot, seat: int(w.SeatOf[slot]), landed: w.Books.Accounts[slot].Commands}
		if t.roster.Now() >= t.resting[slot] && t.stands(m, &q) && !t.outbox.Awaits(slot, q.landed) {
			q.Data = rollback.Question(w, q.seat)
			t.question, t.last = new(q), slot
			return
		}
	}
}

// stands reports whether a question is this machine's to answer, in the confirmed world as it is now.
func (t *Thinker) stands(m *Match, q *Question) bool {
	if m == nil || m.Seed() != q.match || m.ended() {
		return false
	}
	w := m.session.ConfirmedWorld()
	p := m.machine.Who(w, q.slot)
	ours := p.Computer && m.session.Inputs.Thinker() || t.Autoplay && m.localSeat(q.slot) >= 0
	same := int(w.SeatOf[q.slot]) == q.seat && w.Books.Accounts[q.slot].Commands == q.landed
	return ours && same && p.Playing && !w.Waiting() && t.toMove(w.State, q.seat)
}

// Answer takes what netcode.Think has made of a question. That of an old one is ignored.
func (t *Thinker) Answer(q *Question, command []byte, err error) {
	if q != t.question {
		return
	}
	switch t.question = nil; {
	case err != nil:
		if t.resting[q.slot] = t.roster.Now() + thinkAfterFail; t.failed != q.match {
			t.failed = q.match
			t.roster.Notices.Add(notice.Notice{Kind: notice.ThinkFailed, Detail: notice.Clip(err.Error())})
		}
	case len(command) == 0:
		t.resting[q.slot] = t.roster.Now() + thinkAgain
	default:
		t.outbox.PostMove(q.slot, q.landed, command)
	}
}
