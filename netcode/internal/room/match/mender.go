package match

import (
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/mend"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// mender gives the admin's mend.Machine its events, and carries out its actions.
type mender struct {
	match    *replica
	machine  mend.Machine
	snapshot []byte
}

func (d *mender) begin(resyncing bool) {
	d.machine.Begin(resyncing)
	d.snapshot = nil
}

func (d *mender) run() {
	m := d.match
	mismatch, found := m.session.Sums.TakeMismatch()
	if !m.me.IsAdmin() || m.me.Term().Mode == term.Paused || m.members.ChangingMode() {
		return
	}
	if found {
		d.machine.Mismatch(mismatch.Frame)
	}
	if !d.machine.Idle() {
		for _, a := range d.machine.Run(d.facts()) {
			d.do(a)
		}
	}
}

func (d *mender) facts() *mend.Facts {
	m, t, server := d.match, d.match.me.Term(), &d.match.roster.Server
	f := &mend.Facts{
		Now: m.roster.Now(), Players: t.Present(), Admin: m.me.Slot(), Builds: m.builds(), Confirmed: m.Confirmed(),
		StateBytes: len(m.session.Sums.Base().Data), SnapshotBytes: len(d.snapshot), Server: server.Online(), Known: server.Agrees(t.Stamp),
	}
	for slot, p := range m.me.Players {
		if f.Server && p.Listed().Online {
			f.Online.Add(slot)
		}
	}
	return f
}

func (d *mender) do(a mend.Action) {
	switch m := d.match; a.Kind {
	case mend.Recheck:
		m.roster.Trace.Addf("repair: recheck of frame %d", a.Frame)
		m.me.Broadcast(message.Recheck, a.Frame)
	case mend.Donate:
		m.me.Broadcast(message.Donate, message.DonateBody{From: a.Slot, To: a.Slots})
	case mend.Mended:
		m.roster.Trace.Addf("repair: done, for slots %08b", a.Slots)
	case mend.Expel:
		m.members.Expel(a.Slots, a.Why)
	case mend.Save:
		d.snapshot = EncodeSnapshot(m.me.Term(), m.soundState())
	case mend.Upload:
		m.roster.Server.Send(proto.Live{Snapshot: &proto.Snapshot{Share: true, Data: d.snapshot}})
	case mend.Send:
		for slot := range a.Slots.All {
			m.me.Send(m.me.Player(slot), message.Shared, nil, d.snapshot)
		}
	case mend.Resync:
		if a.Slot >= 0 {
			a.Reason.Name = m.me.NameOf(m.me.Player(a.Slot).ID)
		}
		m.callResync(*m.info, a.Reason, a.Slots)
	case mend.Unlock:
		m.changeMode(term.Paused, m.me.Term().Reason)
	}
}

// onVote believes no more of what a player has confirmed than could be so.
func (d *mender) onVote(in membership.Incoming, v *message.VoteBody) error {
	v.Confirmed = min(v.Confirmed, d.match.session.Inputs.Reach())
	d.machine.Vote(in.Slot, *v)
	return nil
}

func (d *mender) onLoaded(in membership.Incoming, l *message.LoadedBody) error {
	l.Confirmed = min(l.Confirmed, d.match.session.Inputs.Reach())
	d.machine.Loaded(in.Slot, *l)
	return nil
}

func (d *mender) onAnswer(in membership.Incoming, a *message.AnswerBody) error {
	var objection *term.Objection
	if a.Error != "" || len(a.Parts) > 0 {
		objection = &term.Objection{Name: d.match.me.NameOf(in.From.ID), Error: notice.Clip(a.Error), Parts: notice.Clip(strings.Join(a.Parts, ", "))}
	}
	d.match.roster.Trace.Addf("resync: slot %d answers (agrees %t)", in.Slot, objection == nil)
	d.machine.Answer(in.Slot, objection)
	return nil
}
