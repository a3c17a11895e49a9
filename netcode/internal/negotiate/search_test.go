package negotiate

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/cespare/xxhash/v2"
)

// system is an admin, party 0, and its guests, with every message in flight.
type system struct {
	parties []*Lobby
	// wires is by sender and addressee.
	wires   [3][3][]Message
	actions [3]int
	owner   int
	// blamed is whose change each party was last told of.
	blamed [3]int
}

type systemHost struct {
	*system
	self int
}

func (h systemHost) Send(to int, m Message) {
	h.wires[h.self][to] = append(slices.Clip(h.wires[h.self][to]), m)
}
func (h systemHost) Owner(int) int            { return h.owner }
func (systemHost) Valid(_ int, v string) bool { return v != "bad" }
func (h systemHost) Changed(_, by int)        { h.blamed[h.self] = by }

func newSystem(parties, owner int) *system {
	s := &system{owner: owner}
	s.parties = []*Lobby{NewAdmin(0, systemHost{s, 0}, 0, []int{1, 2}[:parties-1], []string{"a"})}
	for guest := 1; guest < parties; guest++ {
		s.parties = append(s.parties, NewGuest(systemHost{s, guest}, guest, 0, []string{"a"}))
	}
	return s
}

func (s *system) clone() *system {
	c := *s
	c.parties = nil
	for i, p := range s.parties {
		l := *p
		l.host, l.data, l.authors, l.links = systemHost{&c, i}, slices.Clone(p.data), slices.Clone(p.authors), slices.Clone(p.links)
		for k := range l.links {
			l.links[k].updates = slices.Clone(l.links[k].updates)
		}
		c.parties = append(c.parties, &l)
	}
	return &c
}

func (s *system) key() uint64 {
	var b []byte
	for i, p := range s.parties {
		b = strconv.AppendBool(strconv.AppendBool(append(append(b, byte(s.actions[i])), p.data[0]...), p.wants), p.started)
		for _, k := range p.links {
			b = append(append(append(b, byte(k.confirm), byte(k.ready)), k.updates[0].Own...), k.updates[0].sent...)
			b = strconv.AppendBool(strconv.AppendBool(b, k.reset.pending), k.fresh)
		}
		for _, wire := range s.wires[i] {
			for _, m := range wire {
				b = append(append(strconv.AppendUint(append(b, m.Kind...), m.Hash, 36), m.Value...), ',')
				for _, value := range m.Data {
					b = append(b, value...)
				}
			}
			b = append(b, ';')
		}
	}
	return xxhash.Sum64(b)
}

func (s *system) deliver(from, to int) error {
	m := s.wires[from][to][0]
	s.wires[from][to] = s.wires[from][to][1:]
	return s.parties[to].Receive(from, m)
}

// busy yields the wires that have a message in flight.
func (s *system) busy(yield func(from, to int) bool) {
	for from := range s.parties {
		for to := range s.parties {
			if len(s.wires[from][to]) > 0 && !yield(from, to) {
				return
			}
		}
	}
}

func (s *system) drain() error {
	for steps, moved := 0, true; moved; steps++ {
		if moved = false; steps > 100 {
			return fmt.Errorf("messages are still flowing after %d rounds", steps)
		}
		for from, to := range s.busy {
			if err := s.deliver(from, to); err != nil {
				return err
			}
			moved = true
		}
	}
	return nil
}

// safe checks that whoever has started did so on data that all have, and confirmed.
func (s *system) safe() error {
	for i, p := range s.parties {
		for j, other := range s.parties {
			if p.started && (other.data[0] != p.data[0] || !other.wants) {
				return fmt.Errorf("party %d started on %q, while party %d has %q and ready is %t", i, p.data[0], j, other.data[0], other.wants)
			}
		}
	}
	return nil
}

// live checks a system at rest: all agree, and nothing but a Ready button is missing.
func (s *system) live() error {
	s = s.clone()
	for i, p := range s.parties {
		if p.data[0] != s.parties[0].data[0] {
			return fmt.Errorf("party %d has settled on %q, and the admin on %q", i, p.data[0], s.parties[0].data[0])
		}
		if !p.wants {
			_ = p.SetReady(true) // Only withdrawing can fail.
		}
	}
	if err := s.drain(); err != nil {
		return err
	}
	if i := slices.IndexFunc(s.parties, func(p *Lobby) bool { return !p.started }); i >= 0 {
		return fmt.Errorf("deadlock: everyone is ready, and party %d has not started", i)
	}
	return s.safe()
}

// search visits every state that any order of actions and deliveries can reach.
func search(t *testing.T, parties, owner, actions int) {
	t.Helper()
	seen, resets := map[uint64]bool{}, 0
	var visit func(s *system, trail []string)
	try := func(s *system, trail []string, step string, do func(*system) error) {
		next, trail := s.clone(), append(trail, step)
		if err := do(next); err != nil {
			t.Fatalf("%v, after %q", err, trail)
		}
		visit(next, trail)
	}
	visit = func(s *system, trail []string) {
		key := s.key()
		if seen[key] {
			return
		}
		seen[key] = true
		err, resting := s.safe(), true
		for from, to := range s.busy {
			resting = false
			if from == 0 && s.wires[from][to][0].Kind == KindReset && !s.parties[to].links[0].fresh {
				resets++
			}
			try(s, trail, fmt.Sprint(from, ">", to, " ", s.wires[from][to][0].Kind), func(s *system) error { return s.deliver(from, to) })
		}
		if err == nil && resting {
			err = s.live()
		}
		if err != nil {
			t.Fatalf("%v, after %q", err, trail)
		}
		for i := range s.parties {
			for _, action := range []string{"a", "b", "c", "toggle"} {
				if s.actions[i] < actions && action != s.parties[i].data[0] {
					try(s, trail, fmt.Sprint(i, " ", action), func(s *system) error { s.act(i, action); return nil })
				}
			}
		}
	}
	visit(newSystem(parties, owner), nil)
	t.Logf("%d states, %d of them with a Reset after a crossed confirmation", len(seen), resets)
	if resets == 0 {
		t.Error("the search never reached a crossed confirmation")
	}
}

// act may be refused, which uses the action up and changes nothing.
func (s *system) act(party int, action string) {
	s.actions[party]++
	if p := s.parties[party]; action == "toggle" {
		_ = p.SetReady(!p.wants)
	} else {
		_ = p.Edit(0, party, action)
	}
}

func TestEveryInterleaving(t *testing.T) {
	actions := map[int]int{2: 4, 3: 2}
	for parties := 2; parties <= 3; parties++ {
		for _, owner := range []int{Anyone, 1} {
			t.Run(fmt.Sprintf("%d parties, owner %d", parties, owner), func(t *testing.T) {
				search(t, parties, owner, actions[parties])
			})
		}
	}
}
