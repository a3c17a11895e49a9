package main

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode"
)

const (
	columns, rows = 64, 40
	maxRiders     = 4
	// restFrames pass before a round's first move.
	restFrames = 60
)

// The lobby's settings.
const (
	speedSetting = iota
	roundsSetting
)

// The kinds of event.
const (
	turned = iota
	crashed
	began
)

// heading is also the input, whose zero value must mean "nothing pressed".
type heading uint8

const (
	straightOn heading = iota
	east
	south
	west
	north
)

type cell struct{ X, Y int8 }

func (c cell) toward(h heading) cell {
	d := [...]cell{east: {1, 0}, south: {0, 1}, west: {-1, 0}, north: {0, -1}}[h]
	return cell{c.X + d.X, c.Y + d.Y}
}

type state struct {
	// Period is the frames between moves, and Wait those until the next.
	Period, Wait uint8
	Goal         uint8
	Riders       []rider
}

type rider struct {
	Heading heading
	Out     bool
	Wins    uint8
	Trail   []cell // never empty; the rider is on the last
}

func (r *rider) head() cell { return r.Trail[len(r.Trail)-1] }

// can reports whether a turn is one that the rider can make.
func (r *rider) can(h heading) bool {
	return h >= east && h <= north && (len(r.Trail) < 2 || r.head().toward(h) != r.Trail[len(r.Trail)-2])
}

func start(setup netcode.Setup) state {
	s := state{
		Period: [...]uint8{8, 5, 3}[setup.Settings[speedSetting]],
		Goal:   uint8(setup.Settings[roundsSetting] + 1),
		Riders: make([]rider, len(setup.Players)),
	}
	s.newRound()
	return s
}

func (s *state) newRound() {
	starts := [maxRiders]cell{{8, 8}, {columns - 9, rows - 9}, {columns - 9, 8}, {8, rows - 9}}
	headings := [maxRiders]heading{east, west, south, north}
	s.Wait = restFrames
	for seat := range s.Riders {
		r := &s.Riders[seat]
		r.Heading, r.Out, r.Trail = headings[seat], false, append(r.Trail[:0], starts[seat])
	}
}

func step(s *state, f *netcode.Frame[heading]) {
	for seat, wish := range f.Inputs {
		if r := &s.Riders[seat]; !r.Out && wish != r.Heading && r.can(wish) {
			r.Heading = wish
			f.Emit(netcode.Event{Kind: turned, Seat: seat})
		}
	}
	if s.Wait > 1 {
		s.Wait--
		return
	}
	s.Wait = s.Period
	if len(s.Riders[0].Trail) == 1 && !s.Riders[0].Out {
		f.Emit(netcode.Event{Kind: began})
	}
	if riding := s.move(f); riding.Count() < 2 {
		s.endRound(f, riding)
	}
}

// move moves everyone at once, and returns who is still riding.
func (s *state) move(f *netcode.Frame[heading]) (riding netcode.Seats) {
	var next [maxRiders]cell
	for seat, r := range s.Riders {
		if next[seat] = r.head(); !r.Out {
			next[seat] = r.head().toward(r.Heading)
		}
	}
	for seat, to := range next[:len(s.Riders)] {
		contested := slices.Contains(next[:seat], to) || slices.Contains(next[seat+1:len(s.Riders)], to)
		if !contested && s.free(to) {
			riding |= netcode.SeatsOf(seat)
		}
	}
	for seat := range s.Riders {
		if r := &s.Riders[seat]; riding.Has(seat) {
			r.Trail = append(r.Trail, next[seat])
		} else if !r.Out {
			r.Out = true
			f.Emit(netcode.Event{Kind: crashed, Seat: seat})
		}
	}
	return riding
}

func (c cell) inside() bool { return c.X >= 0 && c.X < columns && c.Y >= 0 && c.Y < rows }

func (s *state) free(c cell) bool {
	return c.inside() && !slices.ContainsFunc(s.Riders, func(r rider) bool { return slices.Contains(r.Trail, c) })
}

func (s *state) endRound(f *netcode.Frame[heading], survivor netcode.Seats) {
	result, over := netcode.Result{Winners: survivor}, false
	for seat := range s.Riders {
		r := &s.Riders[seat]
		if survivor.Has(seat) {
			r.Wins++
			over = r.Wins >= s.Goal
		}
		result.Scores[seat] = int32(r.Wins)
	}
	if over {
		f.End(result)
	} else {
		s.newRound()
	}
}

// computer rides on until a wall is near, and then takes the way with the most room.
func computer(s *state, seat int) heading {
	r := &s.Riders[seat]
	best, most := r.Heading, 0
	for _, h := range [...]heading{r.Heading, east, south, west, north} {
		room := 0
		// Each seat looks another distance ahead, so that no two mirror each other.
		for c := r.head().toward(h); room < 3+seat && s.free(c); c = c.toward(h) {
			room++
		}
		if room > most {
			best, most = h, room
		}
	}
	return best
}
