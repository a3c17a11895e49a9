package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

var thinkingTime = time.Second

// think runs on one machine, beside the match, so it may use the clock and chance. It looks one
// move further ahead each time, until its time is up.
func think(s *state, seat int) any {
	if s.mustering() {
		return squad{[squadSize]kind{rand.N(witch), rand.N(witch), rand.N(witch)}}
	}
	moves := s.moves(seat)
	if len(moves) == 0 {
		return nil
	}
	rand.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	search, best := search{seat, time.Now().Add(thinkingTime)}, moves[0]
	for depth := range maxTurns {
		choice, most := best, math.MinInt
		for _, m := range moves {
			if worth := search.worth(s.after(m), depth, most, math.MaxInt); worth > most {
				choice, most = m, worth
			}
		}
		if depth > 0 && time.Now().After(search.deadline) {
			break
		}
		best = choice
	}
	return best
}

// A search supposes that all the others play against its seat.
type search struct {
	seat     int
	deadline time.Time
}

// worth is alpha-beta: the seat can already get least elsewhere, and the others can hold it to most.
func (h search) worth(s *state, depth, least, most int) int {
	if depth == 0 || s.over() || depth > 2 && time.Now().After(h.deadline) {
		return h.judge(s, depth)
	}
	for _, m := range s.moves(s.Turn) {
		if worth := h.worth(s.after(m), depth-1, least, most); s.Turn == h.seat {
			least = max(least, worth)
		} else {
			most = min(most, worth)
		}
		if least >= most {
			break
		}
	}
	if s.Turn == h.seat {
		return least
	}
	return most
}

// judge prefers a win that comes soon, and a loss that comes late.
func (h search) judge(s *state, depthLeft int) int {
	const win = 1000
	if s.over() && s.winners().Has(h.seat) {
		return win + depthLeft
	} else if s.over() {
		return -win - depthLeft
	}
	worth := make([]int, len(s.Points))
	for _, u := range s.Units {
		if worth[u.Seat] += 3; u.At.inMiddle() {
			worth[u.Seat]++
		}
	}
	for seat, points := range s.Points {
		worth[seat] += 2 * points
	}
	own := worth[h.seat]
	return own - slices.Max(slices.Delete(worth, h.seat, h.seat+1))
}

func (s *state) after(m move) *state {
	next := *s
	next.Units, next.Points = slices.Clone(s.Units), slices.Clone(s.Points)
	next.play(m)
	return &next
}
