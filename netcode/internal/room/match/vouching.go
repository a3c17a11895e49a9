package match

import (
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/evidence"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// vouching is a member's part in the evidence of a match. It signs only if the server has a referee.
type vouching struct {
	ledger *evidence.Ledger
	// latest is this member's last voucher, which the slots in unsent have yet to get with an input packet.
	latest []byte
	unsent term.Slots
}

// vouch follows the confirmed frames. The last voucher of a match goes reliably.
func (m *replica) vouch() {
	v := &m.history.vouching
	if m.history.desyncs > 0 || m.info.Resyncs > 0 {
		v.ledger.Trouble()
	}
	if m.over() {
		m.closeStints(m.session.ConfirmedWorld().OverAt)
	} else if v.ledger.Follow(&m.session.Inputs, m.Confirmed()) {
		if own := m.sign(); own != nil {
			v.latest, v.unsent = own.Append(v.latest[:0]), ^term.Slots(0)
		}
	}
	v.ledger.Check(m.roster.Roll.Key)
}

func (m *replica) sign() *evidence.Voucher {
	if !m.roster.Roll.Refereed() {
		return nil
	}
	return m.history.vouching.ledger.Vouch(func(f wire.Frame) uint64 {
		if f > m.Agreed() {
			return 0
		}
		return m.session.Sums.SumAt(f)
	})
}

func (m *replica) closeStints(end wire.Frame) {
	if !m.history.vouching.ledger.Close(&m.session.Inputs, end) {
		return
	}
	if own := m.sign(); own != nil {
		for _, p := range m.me.Players {
			if p != m.roster.Self {
				m.me.Send(p, message.Voucher, own, nil)
			}
		}
	}
}

func (m *replica) beginStints(t *term.Term, from wire.Frame) {
	var stints []evidence.Stint
	for slot, p := range m.me.Players {
		stints = append(stints, evidence.Stint{By: p.ID, Term: t.Stamp, Slots: uint8(term.Only(slot) | t.Seats.Companions(p.ID)), From: from})
	}
	m.history.vouching.unsent = 0
	m.history.vouching.ledger.Begin(from, stints)
}

func (k *Keeper) onVoucher(in membership.Incoming, v *evidence.Voucher) error {
	if k.match != nil {
		k.match.history.vouching.ledger.Receive(in.From.ID, v.Term, *v)
	}
	return nil
}

// ReceiveVouched takes a voucher and an input packet.
func (k *Keeper) ReceiveVouched(from proto.Peer, data []byte) error {
	r := wire.NewReader(data)
	v := evidence.Take(&r)
	if r.Err() != nil {
		return wire.ErrMalformed
	}
	if k.InStep() {
		k.match.history.vouching.ledger.Receive(from.ID, k.match.begun, v)
	}
	return k.ReceiveInput(from, r.Rest())
}

// Exhibit returns what proves the match so far, and whether the players' states have differed in it.
func (m *Match) Exhibit() (data []byte, troubled bool) {
	ledger := m.history.vouching.ledger
	ledger.Check(m.roster.Roll.Key)
	return evidence.Exhibit{Vouchers: ledger.Vouchers(), Replay: m.Replay(nil)}.Bytes(), ledger.Troubled()
}

// Show returns this player's input, as the one in a slot may lack it.
func (m *Match) Show(slot int) proto.Show {
	packet, sent := m.session.Peers.Show(m.roster.Now(), slot)
	return proto.Show{Sent: int(sent), Packet: packet}
}
