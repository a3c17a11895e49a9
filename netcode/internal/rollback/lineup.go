package rollback

import (
	"unicode/utf8"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	maxNameBytes = 255
	maxChoices   = 16
	maxPicks     = 32

	maxLineupBytes = MaxSlots * (12 + maxNameBytes + maxChoices*(1+maxPicks))
)

// Key tells apart the people who have a slot one after another. It is zero for whoever
// started the match there.
type Key struct{ Member, Local int }

// Person is who has a slot. The zero value is nobody.
type Person struct {
	Key
	Name              string
	Playing, Computer bool
	Choices           [][]int
}

// Lineup is who has each slot. It is never changed, so worlds share it.
//
// In a drop-in match the first row of each term has one, with those who play from then on. A
// world has one too, which also remembers the last to have played each slot that is idle.
//
// Each slot in turn is:
//
//	flags    byte: 1 playing, 2 computer
//	key      two uvarints
//	name     a uvarint length, and UTF-8
//	choices  a uvarint count; for each a uvarint length, and a byte for each pick
type Lineup struct {
	people  [MaxSlots]Person
	encoded []byte
}

// NewLineup returns the lineup of some people, whose choices must be valid in a lobby.
func NewLineup(people [MaxSlots]Person) *Lineup {
	l := &Lineup{people: people}
	for slot := range l.people {
		p := &l.people[slot]
		p.Name = clip(p.Name, maxNameBytes)
		l.encoded = p.append(l.encoded)
	}
	return l
}

func (p *Person) append(buf []byte) []byte {
	buf = wire.AppendCount(wire.AppendCount(append(buf, flags(p.Playing, p.Computer)), p.Member), p.Local)
	buf = wire.AppendCount(wire.AppendBlob(buf, []byte(p.Name)), len(p.Choices))
	for _, picks := range p.Choices {
		buf = wire.AppendCount(buf, len(picks))
		for _, pick := range picks {
			buf = append(buf, byte(pick))
		}
	}
	return buf
}

func parseKey(in *wire.Reader) Key { return Key{in.Count(int(wire.MaxFrame)), in.Count(MaxSlots - 1)} }

func parseLineup(in *wire.Reader) *Lineup {
	var people [MaxSlots]Person
	for slot := range people {
		flags, key, name := in.Byte(), parseKey(in), in.Bytes(in.Count(maxNameBytes))
		if flags > 3 || !utf8.Valid(name) {
			in.Fail()
		}
		p := Person{Key: key, Name: string(name), Playing: flags&1 != 0, Computer: flags&2 != 0}
		for range in.Count(maxChoices) {
			var picks []int
			for _, pick := range in.Bytes(in.Count(maxPicks)) {
				picks = append(picks, int(pick))
			}
			p.Choices = append(p.Choices, picks)
		}
		people[slot] = p
	}
	return NewLineup(people)
}

// In returns who has a slot. The caller must not change them.
func (l *Lineup) In(slot int) *Person { return &l.people[slot] }

// Arrival is netcode.Arrival.
type Arrival struct {
	Seat   int
	Person *Person
	Back   bool
}

// seat tells a step who plays in it. If a row has brought the next lineup, it first moves on to that.
func (r *Referee) seat(slots int, next *Lineup, step *Step) {
	step.Arrivals, step.Departures, step.Playing, step.Computers = step.Arrivals[:0], 0, 0, 0
	if next != nil {
		r.change(slots, next, step)
	}
	for slot, seat := range r.SeatOf[:slots] {
		p := r.Lineup.In(slot)
		if !p.Playing {
			step.Inputs[seat] = nil
			continue
		}
		if step.Playing |= 1 << seat; p.Computer {
			step.Computers |= 1 << seat
		}
	}
}

func (r *Referee) change(slots int, next *Lineup, step *Step) {
	people := r.Lineup.people
	for slot, seat := range r.SeatOf[:slots] {
		last, now := &people[slot], next.In(slot)
		same := now.Key == last.Key
		if last.Playing && now.Playing && same {
			continue
		}
		if last.Playing {
			step.Departures |= 1 << seat
		}
		if last.Playing = false; now.Playing {
			step.Arrivals, *last = append(step.Arrivals, Arrival{int(seat), now, same}), *now
		}
	}
	r.Lineup = NewLineup(people)
}
