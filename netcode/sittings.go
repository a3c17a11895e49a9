package netcode

import "github.com/hindsight-netplay/hindsight/netcode/internal/rollback"

// Sitting is a stretch of a match in which one player had one seat without a break.
type Sitting struct {
	Seat     int    `json:"seat"`
	Name     string `json:"name"`
	Computer bool   `json:"computer"`
	// They played the frames from First up to End.
	First Tick `json:"first"`
	End   Tick `json:"end"`
}

// sittings gathers those of a replay as it is played.
type sittings struct {
	all []Sitting
	// end counts the frames that have been noted.
	end Tick
	// latest has the number of each slot's latest sitting, from 1, and who sat it.
	latest [MaxPlayers]struct {
		number int
		key    rollback.Key
	}
}

// note takes a step, and the world that it has led to.
func (s *sittings) note(m *rollback.Machine, w *rollback.World, step *rollback.Step) {
	frame := Tick(step.Frame)
	if played := w.Over == rollback.NotOver || w.OverAt > step.Frame; !played || frame < s.end {
		return
	}
	s.end = frame + 1
	for slot, seat := range w.SeatOf[:m.Slots] {
		p, last := m.Who(w, slot), &s.latest[slot]
		if !p.Playing || !p.Computer && step.Inputs[seat] == nil {
			continue
		}
		if last.number == 0 || last.key != p.Key || !s.all[last.number-1].leadsTo(int(seat), frame) {
			s.all = append(s.all, Sitting{Seat: int(seat), Name: p.Name, Computer: p.Computer, First: frame})
			last.number, last.key = len(s.all), p.Key
		}
		s.all[last.number-1].End = s.end
	}
}

func (s Sitting) leadsTo(seat int, frame Tick) bool { return s.Seat == seat && s.End == frame }
