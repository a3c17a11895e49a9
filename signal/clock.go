package signal

import "time"

// A server that has stood still for stumbleTime doubts every closed socket for as long again.
const stumbleTime = 2500 * time.Millisecond

// clock returns the time as a hub.Room wants it.
func (s *Server) clock(now time.Time) time.Duration { return now.Sub(s.started) }

// repeat does something at intervals, until the server closes.
func (s *Server) repeat(every time.Duration, do func(now time.Time)) {
	s.running.Go(func() {
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for {
			select {
			case <-s.life.Done():
				return
			case <-ticker.C:
				do(time.Now())
			}
		}
	})
}

// sweepClients does all for them that depends on time, so that none needs a timer.
func (s *Server) sweepClients(now time.Time) {
	if at := s.clock(now); at-time.Duration(s.awake.Load()) > stumbleTime {
		s.woken.Store(int64(at))
	}
	s.awake.Store(int64(s.clock(now)))
	for _, c := range s.everyClient() {
		c.sweep(now)
	}
}

// stumbled reports whether this process has just stood still.
func (s *Server) stumbled() bool {
	now, awake, woken := s.clock(time.Now()), time.Duration(s.awake.Load()), time.Duration(s.woken.Load())
	return now-awake > stumbleTime || woken > 0 && now-woken < stumbleTime
}

func (s *Server) keepHouse(now time.Time) {
	s.rooms.sweep(now)
	s.meters.sweep(now)
	s.guesses.sweep(now)
	s.ice.sweep(now)
}
