package negotiate

import (
	"errors"
	"slices"
	"testing"
)

func settledSystem(t *testing.T, owner int) *system {
	t.Helper()
	s := newSystem(3, owner)
	if err := s.drain(); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestChangeThenReadyAtOnceStaysReady(t *testing.T) {
	s := settledSystem(t, Anyone)
	s.act(1, "b")
	s.act(1, "toggle")
	if sent := s.wires[1][0]; len(sent) != 1 {
		t.Errorf("before the echo of its change the guest has sent %+v", sent)
	}
	if err := s.drain(); err != nil {
		t.Fatal(err)
	}
	if !s.parties[1].Confirmed(1) || !s.parties[0].Confirmed(1) || s.parties[2].Data()[0] != "b" {
		t.Error("the echo of the guest's own change withdrew its confirmation")
	}
}

func TestGuestCanBackOutUntilEveryoneIsReady(t *testing.T) {
	s := settledSystem(t, Anyone)
	s.act(0, "toggle")
	s.act(1, "toggle")
	if err := errors.Join(s.drain(), s.parties[1].SetReady(false), s.drain()); err != nil || s.parties[0].Confirmed(1) {
		t.Errorf("the guest is still confirmed: %v", err)
	}
}

func TestEditDuringResetIsKept(t *testing.T) {
	s := newSystem(3, Anyone)
	s.act(1, "b") // before the admin's Reset has come
	if err := s.drain(); err != nil || s.parties[2].Data()[0] != "b" {
		t.Errorf("the edit was lost: %v", err)
	}
}

func TestOwnerWinsTies(t *testing.T) {
	s := settledSystem(t, Anyone)
	s.act(0, "b")
	s.act(1, "c")
	if err := s.drain(); err != nil || s.parties[1].Data()[0] != "b" {
		t.Errorf("the guest has %q, want the admin's b (%v)", s.parties[1].Data()[0], err)
	}
}

func TestEveryChangeIsToldWithItsAuthor(t *testing.T) {
	type step struct {
		party  int
		action string // or none, to deliver everything
	}
	allReady := []step{{1, "toggle"}, {2, "toggle"}, {}, {0, "toggle"}}
	for name, steps := range map[string][]step{
		"postponed behind another":    {{0, "b"}, {0, "c"}},
		"sent after a crossed Reset":  append(slices.Clip(allReady), step{2, "c"}),
		"carried by a crossing Reset": append(slices.Clip(allReady), step{0, "c"}),
	} {
		s := settledSystem(t, Anyone)
		s.blamed[1] = Anyone
		for _, step := range append(steps, step{}) {
			if step.action != "" {
				s.act(step.party, step.action)
			} else if err := s.drain(); err != nil {
				t.Fatal(err)
			}
		}
		if guest := s.parties[1]; guest.Data()[0] != "c" || guest.Confirmed(1) || s.blamed[1] != steps[len(steps)-1].party {
			t.Errorf("%s: guest 1 has %q from party %d, and ready is %t", name, guest.Data()[0], s.blamed[1], guest.Confirmed(1))
		}
	}
}

func TestReadyMustCarryTheHashOfTheData(t *testing.T) {
	s := settledSystem(t, Anyone)
	for party := range s.parties {
		s.act(party, "toggle")
	}
	for len(s.wires[1][0]) == 0 || s.wires[1][0][0].Kind != KindReady {
		for from, to := range s.busy {
			if err := s.deliver(from, to); err != nil {
				t.Fatal(err)
			}
			break
		}
	}
	if s.wires[1][0][0].Hash = Hash([]string{"b"}); s.deliver(1, 0) == nil {
		t.Error("the admin took it")
	}
}

func TestProtocolErrors(t *testing.T) {
	for name, test := range map[string]struct {
		from, to int
		Message
	}{
		"another's property":     {2, 0, Message{Kind: KindUpdate, Value: "b"}},
		"the admin, a guest's":   {0, 1, Message{Kind: KindUpdate, Value: "b"}},
		"an invalid value":       {1, 0, Message{Kind: KindUpdate, Value: "bad"}},
		"no such property":       {1, 0, Message{Kind: KindUpdate, Property: 1}},
		"ready before confirmed": {1, 0, Message{Kind: KindReady, Hash: Hash([]string{"a"})}},
		"cancel of nothing":      {1, 0, Message{Kind: KindCancel}},
		"a local event":          {1, 0, Message{Kind: LocalConfirm}},
		"guest to guest":         {1, 2, Message{Kind: KindConfirm1}},
		"a short reset":          {0, 1, Message{Kind: KindReset}},
	} {
		s := settledSystem(t, 1)
		if err := s.parties[test.to].Receive(test.from, test.Message); err == nil || s.parties[test.to].Data()[0] != "a" {
			t.Errorf("%s: got error %v and data %q", name, err, s.parties[test.to].Data())
		}
	}
}
