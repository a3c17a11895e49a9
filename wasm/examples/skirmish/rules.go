package main

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode"
)

const (
	tickRate  = 20
	side      = 6 // squares
	squadSize = 3
	// A capture is worth two points, and each unit in the middle one, as its owner's turn begins.
	capturePoints, pointsToWin = 2, 10
	maxTurns                   = 120
	// patience is how many frames the others wait for a player who is away.
	patience = 10 * tickRate
)

type kind uint8

const (
	guard kind = iota // one step in any direction
	rider             // a knight's leap
	tower             // up to two steps in a straight line
	witch             // up to three steps on a diagonal; only for those who have won before
	kinds
)

type square struct{ X, Y int8 }

// These are the commands.
type (
	squad struct{ Kinds [squadSize]kind }
	move  struct{ From, To square }
)

// These are the kinds of event.
const (
	captured = iota
	unlocked
)

type unit struct {
	Seat int8
	Kind kind
	At   square
}

type state struct {
	Units  []unit
	Points []int
	// Mustered has the seats whose squad is on the board, and Veterans those who may bring a witch.
	Mustered, Veterans netcode.Seats
	Turn, Turns        int
	Waited             int
	Last               move
}

// camps has the squares on which each seat's squad starts.
var camps = [...][squadSize]square{
	{{0, 4}, {0, 5}, {1, 5}}, {{5, 1}, {5, 0}, {4, 0}}, {{1, 0}, {0, 0}, {0, 1}}, {{4, 5}, {5, 5}, {5, 4}},
}

// A player's progress is one byte, which counts their wins.
func winsIn(progress []byte) int {
	if len(progress) == 0 {
		return 0
	}
	return int(progress[0])
}

func start(setup netcode.Setup) state {
	s := state{Points: make([]int, len(setup.Players))}
	for seat, player := range setup.Players {
		if winsIn(player.Progress) > 0 {
			s.Veterans |= netcode.SeatsOf(seat)
		}
	}
	return s
}

func step(s *state, f *netcode.Frame[noInput]) {
	for _, c := range f.Commands { // Anyone can send anything at any time, so each is checked.
		switch v := c.Value.(type) {
		case squad:
			s.muster(c.Seat, v)
		case move:
			if toMove(s, c.Seat) && slices.Contains(s.moves(c.Seat), v) && s.play(v) {
				f.Emit(netcode.Event{Kind: captured, Seat: c.Seat, X: int32(v.To.X), Y: int32(v.To.Y)})
			}
		}
	}
	s.passOver(f.Present)
	if s.over() {
		s.finish(f)
	}
}

func (s *state) muster(seat int, q squad) {
	if s.Mustered.Has(seat) || slices.ContainsFunc(q.Kinds[:], func(k kind) bool { return !s.mayBring(seat, k) }) {
		return
	}
	s.Mustered |= netcode.SeatsOf(seat)
	for i, k := range q.Kinds {
		s.Units = append(s.Units, unit{int8(seat), k, camps[seat][i]})
	}
}

func (s *state) mayBring(seat int, k kind) bool {
	return k < witch || k == witch && s.Veterans.Has(seat)
}

func (s *state) mustering() bool { return s.Mustered.Count() < len(s.Points) }

// toMove reports whether the game waits for a seat.
func toMove(s *state, seat int) bool {
	if s.mustering() {
		return !s.Mustered.Has(seat)
	}
	return s.Turn == seat
}

// passOver goes on without a player who has been away for too long.
func (s *state) passOver(present netcode.Seats) {
	for seat := range s.Points {
		if !toMove(s, seat) || present.Has(seat) {
			continue
		}
		if s.Waited++; s.Waited >= patience && s.mustering() {
			s.muster(seat, squad{})
		} else if s.Waited >= patience {
			s.nextTurn()
		}
		return
	}
	s.Waited = 0
}

func (s *state) unitAt(at square) int {
	return slices.IndexFunc(s.Units, func(u unit) bool { return u.At == at })
}

// gaits says, for each kind, in which directions it goes and how many steps.
var gaits = [kinds]struct {
	steps      int
	directions []square
}{
	guard: {1, []square{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}},
	rider: {1, []square{{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}}},
	tower: {2, []square{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}},
	witch: {3, []square{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}},
}

func (s *state) moves(seat int) (moves []move) {
	for _, u := range s.Units {
		if int(u.Seat) != seat || s.mustering() {
			continue
		}
		for _, d := range gaits[u.Kind].directions {
			to := u.At
			for range gaits[u.Kind].steps {
				if to = (square{to.X + d.X, to.Y + d.Y}); !to.onBoard() {
					break
				}
				other := s.unitAt(to)
				if other < 0 || s.Units[other].Seat != u.Seat {
					moves = append(moves, move{u.At, to})
				}
				if other >= 0 {
					break
				}
			}
		}
	}
	return moves
}

func (q square) onBoard() bool  { return min(q.X, q.Y) >= 0 && max(q.X, q.Y) < side }
func (q square) inMiddle() bool { return min(q.X, q.Y) >= side/2-1 && max(q.X, q.Y) <= side/2 }

// play makes a legal move, and reports whether it was a capture.
func (s *state) play(m move) bool {
	victim := s.unitAt(m.To)
	s.Units[s.unitAt(m.From)].At, s.Last = m.To, m
	if victim >= 0 {
		s.Units = slices.Delete(s.Units, victim, victim+1)
		s.Points[s.Turn] += capturePoints
	}
	s.nextTurn()
	return victim >= 0
}

func (s *state) nextTurn() {
	s.Turns++
	for range s.Points {
		if s.Turn = (s.Turn + 1) % len(s.Points); s.standing().Has(s.Turn) {
			break
		}
	}
	for _, u := range s.Units {
		if int(u.Seat) == s.Turn && u.At.inMiddle() {
			s.Points[s.Turn]++
		}
	}
}

// standing returns the seats that have a unit left.
func (s *state) standing() (seats netcode.Seats) {
	for _, u := range s.Units {
		seats |= netcode.SeatsOf(int(u.Seat))
	}
	return seats
}

func (s *state) over() bool {
	return !s.mustering() && (s.standing().Count() == 1 || slices.Max(s.Points) >= pointsToWin || s.Turns >= maxTurns)
}

func (s *state) winners() (seats netcode.Seats) {
	if s.standing().Count() == 1 {
		return s.standing()
	}
	for seat, points := range s.Points {
		if points == slices.Max(s.Points) {
			seats |= netcode.SeatsOf(seat)
		}
	}
	return seats
}

func (s *state) finish(f *netcode.Frame[noInput]) {
	result := netcode.Result{Winners: s.winners()}
	for seat, points := range s.Points {
		if result.Scores[seat] = int32(points); !result.Winners.Has(seat) {
			continue
		}
		wins := winsIn(f.Progress(seat))
		_ = f.SetProgress(seat, []byte{byte(min(wins+1, 255))}) // It fails only past 64 KiB.
		if wins == 0 {
			f.Announce(netcode.Event{Kind: unlocked, Seat: seat})
		}
	}
	f.End(result)
}
