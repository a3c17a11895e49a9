package rollback

import (
	"bytes"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// FuzzCarriedExtras gives a peer any packet in a match with commands.
func FuzzCarriedExtras(f *testing.F) {
	machine := &Machine{
		Slots: 2, InputBytes: 1, TickRate: 60, Commands: true, Starters: NewLineup([MaxSlots]Person{{Playing: true}, {Playing: true}}),
		Start: new(ledger), New: func() State { return new(ledger) },
	}
	session := func(slot int, outbox *Outbox) *Session {
		s := New(Config{Machine: machine, Outbox: outbox})
		s.Begin(Term{Epoch: 1, Local: slot, Players: 3})
		return s
	}
	advance := func(s *Session, send func(int, []byte) bool) {
		for n := range 8 {
			s.Advance(time.Duration(n)*tick, func(buf []byte, _ int) []byte { return append(buf, 0) }, send)
		}
	}
	outbox := new(Outbox)
	outbox.Open(map[int]int{0: 1})
	_, _ = outbox.Post(0, 0, []byte("advance"))
	carried := false
	advance(session(1, outbox), func(_ int, packet []byte) bool {
		f.Add(bytes.Clone(packet))
		carried = carried || bytes.Contains(packet, []byte("advance"))
		return true
	})
	if !carried {
		f.Fatal("no packet has the command")
	}
	f.Fuzz(func(t *testing.T, packet []byte) {
		s := session(0, new(Outbox))
		_ = s.Peers.Receive(0, 1, packet)
		advance(s, func(int, []byte) bool { return true })
		for _, e := range s.Inputs.extras {
			if e.Slot != 1 || e.Kind != Command || len(e.Data) > MaxPacketData {
				t.Errorf("it has taken %+v", e)
			}
		}
		if landed := s.ConfirmedWorld().Books.Accounts[0].Commands; landed > 0 {
			t.Errorf("%d commands have landed in another's name", landed)
		}
	})
}

func FuzzBooks(f *testing.F) {
	books := Books{Waiting: true, Skew: -3, wanted: NewLineup([MaxSlots]Person{{Name: "Bo", Playing: true}})}
	books.Accounts[2] = Account{Commands: 9, Handed: true, Key: Key{3, 1}, Origin: 5, Progress: []byte("sword")}
	f.Add(books.append(nil), true)
	f.Fuzz(func(t *testing.T, data []byte, dropIn bool) {
		r := wire.NewReader(data)
		parsed := parseBooks(&r, dropIn)
		if r.Err() != nil {
			return
		}
		encoded := parsed.append(nil)
		r = wire.NewReader(encoded)
		if again := parseBooks(&r, dropIn); r.Close() != nil || !bytes.Equal(again.append(nil), encoded) || len(encoded) > maxBooksBytes {
			t.Errorf("%+v come back as %+v", parsed, again)
		}
	})
}
