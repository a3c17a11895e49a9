package match

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// comparedSums is how many checksums go with a state, to find where a desync began.
const comparedSums = 120

// patient is every player's part, for one term, in the repairs and resyncs that package mend describes.
type patient struct {
	match *replica
	// recheck is the frame to vote on, once it is confirmed here.
	recheck *wire.Frame
	// donor has the slot that is to send this player its state. donated is that state,
	// while it waits for its frame to be confirmed, or for word of the donor.
	donor   *int
	donated *donated

	// loaded is set once a resync's snapshot has come, and failure if it was refused. check waits for that.
	loaded  bool
	failure string
	check   *message.DeepCheckBody
}

type donated struct {
	message.StateBody
	from   int
	packed []byte
}

func (r *patient) run() {
	m := r.match
	if r.recheck != nil && m.Confirmed() >= *r.recheck {
		r.vote(*r.recheck)
		r.recheck = nil
	}
	if d := r.donated; d != nil && r.isDonor(d.from) && m.Confirmed() >= d.Frame {
		r.donated, r.donor = nil, nil
		r.loadDonated(d)
	}
	if r.check != nil && r.loaded {
		m.me.Send(m.me.Admin(), message.Answer, r.answer(), nil)
		r.check = nil
	}
}

func (r *patient) isDonor(slot int) bool { return r.donor != nil && *r.donor == slot }

func (r *patient) onRecheck(_ membership.Incoming, frame *wire.Frame) error {
	if r.recheck = frame; r.match.me.Term().Mode != term.Resyncing {
		r.match.history.desyncs++
	}
	return nil
}

func (r *patient) vote(frame wire.Frame) {
	m, s := r.match, r.match.session
	s.Settle()
	change, err := s.Resimulate()
	v := message.VoteBody{
		Frame: frame, Sum: s.Sums.SumAt(frame), Mended: change.Frame != 0 || len(change.Fields) > 0, Lost: err != nil, Confirmed: s.Confirmed(),
	}
	if frame == s.Confirmed() {
		v.Sum = s.Sums.ConfirmedSum()
	}
	m.roster.Trace.Addf("repair: voted %s for frame %d (mended %t, base damaged %t)", rollback.FormatSum(v.Sum), frame, v.Mended, v.Lost)
	if m.me.Send(m.me.Admin(), message.Vote, v, nil); v.Mended {
		m.publishFinding(change, "simulating again")
	}
}

func (r *patient) onDonate(_ membership.Incoming, d *message.DonateBody) error {
	m := r.match
	m.roster.Trace.Addf("repair: slot %d donates its state to slots %08b", d.From, d.To)
	if d.To.Has(m.me.Slot()) {
		r.donor = &d.From
	}
	if d.From != m.me.Slot() {
		return nil
	}
	saved := m.soundState()
	body := message.StateBody{Frame: saved.Frame}
	for f := saved.Frame - comparedSums + 1; f <= saved.Frame; f++ {
		body.Sums = append(body.Sums, m.session.Sums.SumAt(f))
	}
	encoded := message.Encode(message.State, m.me.Term().Stamp, body, wire.Pack(saved.Data))
	for slot, p := range m.me.Players {
		if d.To.Has(slot) {
			m.roster.Post(p, encoded)
		}
	}
	return nil
}

// onState keeps a peer's state. It is loaded only if the admin names that peer as donor.
func (r *patient) onState(in membership.Incoming, body *message.StateBody) error {
	if r.donor == nil || r.isDonor(in.Slot) {
		r.donated = &donated{*body, in.Slot, in.Blob}
	}
	return nil
}

func (r *patient) loadDonated(d *donated) {
	m, first := r.match, r.firstDifference(d)
	var change rollback.Change
	data, err := wire.Unpack(d.packed, rollback.MaxWorldBytes)
	if err == nil {
		change, err = m.load(rollback.Saved{Frame: d.Frame, Data: data})
	}
	m.roster.Trace.Addf("repair: the state of frame %d came (loaded %t)", d.Frame, err == nil)
	reply := message.LoadedBody{Confirmed: m.Confirmed()}
	if err != nil {
		reply.Error = err.Error()
		m.roster.Notices.AddError(notice.DonorCopyRefused, err)
	} else {
		change.Frame = first
		m.publishFinding(change, "loading the majority's state")
	}
	m.me.Send(m.me.Admin(), message.Loaded, reply, nil)
}

// firstDifference returns the first frame for which the donor has another checksum, or 0.
func (r *patient) firstDifference(d *donated) wire.Frame {
	for i, theirs := range d.Sums {
		f := d.Frame - wire.Frame(len(d.Sums)-1-i)
		if mine := r.match.session.Sums.SumAt(f); min(mine, theirs) != 0 && mine != theirs && f != 0 {
			return f
		}
	}
	return 0
}

func (r *patient) ownHashes() message.DeepCheckBody {
	s := r.match.session
	return message.DeepCheckBody{Sum: s.Sums.ConfirmedSum(), Parts: s.Parts()}
}

func (r *patient) onDeepCheck(_ membership.Incoming, check *message.DeepCheckBody) error {
	r.check = check
	return nil
}

func (r *patient) answer() message.AnswerBody {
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

// loadShared takes a resync's snapshot, or the error of parsing it. It reports whether that was news.
func (r *patient) loadShared(snap *Snapshot, err error) bool {
	m := r.match
	if r.loaded || err == nil && snap.Term.Stamp != m.me.Term().Stamp {
		return false
	}
	var change rollback.Change
	if err == nil {
		change, err = m.load(snap.Saved)
	}
	m.roster.Trace.Addf("resync: the snapshot came (loaded %t)", err == nil)
	if r.loaded = true; err != nil {
		r.failure = err.Error()
		m.roster.Notices.AddError(notice.ResyncCopyRefused, err)
	} else if len(change.Fields) > 0 {
		m.publishFinding(change, "an admin resync")
	}
	if m.me.IsAdmin() {
		m.me.Broadcast(message.DeepCheck, r.ownHashes())
	}
	return true
}
