package netsim

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// tally is a game in which every input, and every absence, leaves a lasting mark.
type tally struct {
	Hash   uint64
	Length netcode.Tick
	Totals [netcode.MaxPlayers]int32
	// Absences counts the frames that each seat has missed.
	Absences [netcode.MaxPlayers]int32
}

type (
	buttons struct{ A, B uint8 }
	mouse   struct{ X, Y int16 }
)

// tallyGame returns a game that ends after so many frames, or never if that is 0.
func tallyGame(length netcode.Tick) netcode.Game[tally, buttons] {
	return netcode.Game[tally, buttons]{
		ID:       "tally/1",
		Start:    func(s netcode.Setup) tally { return tally{Hash: s.Seed, Length: length} },
		Step:     stepTally,
		Computer: func(s *tally, seat int) buttons { return buttons{A: uint8(s.Hash>>seat) & 1} },
		Lobby: netcode.Lobby{
			Settings: []netcode.Setting{{Label: "Speed", Options: []string{"Slow", "Brisk", "Fast"}}, {Label: "Map", Options: []string{"Ring", "Maze"}}},
			Choices:  []netcode.Choice{{Label: "Team", Max: 3, Budget: 4, Options: []netcode.Option{{Label: "Scout", Cost: 1}, {Label: "Tank", Cost: 3}}}},
			Table: &netcode.Table{
				Width: 100, Height: 100, Kinds: []netcode.PieceKind{{Label: "Rock", Radius: 2}},
				Layout: []netcode.Piece{{X: 10, Y: 10}, {X: 30, Y: 10}},
			},
		},
	}
}

func stepTally(s *tally, f *netcode.Frame[buttons]) {
	for seat, in := range f.Inputs {
		s.Totals[seat] += int32(in.A)
		if !f.Present.Has(seat) {
			s.Absences[seat]++
		}
		s.Hash = (s.Hash^uint64(in.A)^uint64(in.B)<<8^uint64(f.Present)<<16)*0x100000001b3 + 1
	}
	if f.Number+1 == s.Length {
		f.End(netcode.Result{Winners: netcode.SeatsOf(int(s.Hash >> 32 % uint64(len(f.Inputs)))), Scores: s.Totals})
	}
}

// inn is tally with drop-in. It panics if what it is told of its guests does not add up.
type inn struct {
	Tally   tally
	Present netcode.Seats
	// Guests has who last played each seat, and Book all that has happened.
	Guests [netcode.MaxPlayers]string
	Book   []entry
}

type entry struct {
	Frame netcode.Tick
	What  string
}

func innGame(length netcode.Tick, seats int) netcode.Game[inn, buttons] {
	plain := tallyGame(length)
	return netcode.Game[inn, buttons]{
		ID: "inn/1", DropIn: true, MaxPlayers: seats, Lobby: plain.Lobby, Step: stepInn,
		Start: func(setup netcode.Setup) inn {
			s := inn{Tally: plain.Start(setup)}
			for seat, p := range setup.Players {
				s.Guests[seat], s.Present = p.Name, s.Present|netcode.SeatsOf(seat)
			}
			return s
		},
		Computer: func(s *inn, seat int) buttons {
			if !s.Present.Has(seat) {
				panic("a computer plays a seat that it has not taken")
			}
			return plain.Computer(&s.Tally, seat)
		},
	}
}

func stepInn(s *inn, f *netcode.Frame[buttons]) {
	for seat := range f.Inputs {
		if f.Departures.Has(seat) {
			s.Present ^= netcode.SeatsOf(seat)
			s.Book = append(s.Book, entry{f.Number, fmt.Sprintf("%d: left", seat)})
		}
	}
	for _, a := range f.Arrivals {
		what := fmt.Sprintf("%d: %s %v", a.Seat, a.Name, a.Choices)
		if a.Back {
			what = fmt.Sprintf("%d: back", a.Seat)
		}
		s.Present, s.Guests[a.Seat], s.Book = s.Present^netcode.SeatsOf(a.Seat), a.Name, append(s.Book, entry{f.Number, what})
	}
	if s.Present != f.Present {
		panic(fmt.Sprintf("seats %b are present, and arrivals and departures make it %b", f.Present, s.Present))
	}
	stepTally(&s.Tally, f)
}

// sumGame never ends, and its state depends on every input.
func sumGame[I any]() netcode.Game[uint64, I] {
	return netcode.Game[uint64, I]{
		ID:    "sum/1",
		Start: func(netcode.Setup) uint64 { return 0 },
		Step: func(sum *uint64, f *netcode.Frame[I]) {
			data, _ := binary.Append(nil, binary.LittleEndian, f.Inputs) // Inputs are plain.
			*sum = *sum*31 + uint64(crc32.ChecksumIEEE(data)) + uint64(f.Present)
		},
	}
}
