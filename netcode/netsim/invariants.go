package netsim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// attest records that a client takes a value as final. It returns a living client that
// has taken another as final. What only the dead have seen binds nobody.
func (w *witnessed[T]) attest(c *client, value T) (rival *client) {
	if len(w.by) > 0 && w.value != value {
		if i := slices.IndexFunc(w.by, func(other *client) bool { return !other.dead }); i >= 0 {
			return w.by[i]
		}
		w.by = nil
	}
	w.value, w.by = value, append(w.by, c)
	return nil
}

func (s *storm) witness(c *client, match uint64, frame netcode.Tick, sum uint64) {
	s.playing[c] = match
	if s.now <= s.overtaken[c] { // It is reading packets from before the match went back.
		return
	}
	key := agreedKey{match, frame}
	seen := s.agreed[key]
	if rival := seen.attest(c, sum); rival != nil {
		s.failf("machines %d and %d have agreed on different states at frame %d", rival.machine, c.machine, frame)
	}
	s.agreed[key] = seen
}

func (s *storm) checkPhase(c *client, phase ui.Phase) {
	view := c.View()
	if match := s.playing[c]; phase == ui.Results && match != 0 {
		delete(s.playing, c)
		key := outcomeKey{match, view.Outcome.Match}
		seen, outcome := s.outcomes[key], fmt.Sprintf("%+v", *view.Outcome)
		if rival := seen.attest(c, outcome); rival != nil {
			s.failf("machines %d and %d show different results:\n  %s\n  %s", rival.machine, c.machine, seen.value, outcome)
		}
		s.outcomes[key] = seen
	}
	if phase == ui.Lobby {
		delete(s.playing, c)
	}
	if view.Problem != nil {
		s.failf("machine %d failed: %s", c.machine, view.Problem.Text)
	}
	if status := c.Status(); !s.damaged && status.Desyncs > 0 {
		s.failf("machine %d saw a desync, though no state was damaged", c.machine)
	}
	for _, notice := range view.Notices {
		failed := strings.Contains(notice.Text, "failed resyncs") || strings.Contains(notice.Text, "the game crashed")
		if strings.Contains(notice.Text, "was closed") || failed && !s.damaged {
			s.failf("machine %d says: %s", c.machine, notice.Text)
		}
	}
}

// checkVerdicts holds the server's results against what the players have seen.
func (s *storm) checkVerdicts() {
	agreed := map[proto.MatchID]bool{}
	for _, v := range s.server.verdicts {
		if agreed[v.MatchID] && v.Agreed {
			s.failf("the server has two agreed results of match %d", v.Match)
		}
		if agreed[v.MatchID] = agreed[v.MatchID] || v.Agreed; s.wentBack {
			continue
		}
		if len(v.Versions) > 1 && !s.damaged || v.Versions[0].Unfinished {
			s.failf("honest players have told the server %+v", v.Versions)
		}
		for key, seen := range s.outcomes {
			if uint32(key.match) == v.Seed && key.number == int(v.Match) && v.Agreed && !strings.Contains(seen.value, v.Versions[0].Checksum) {
				s.failf("the server has %+v as agreed, but the players saw %s", v.Versions[0], seen.value)
			}
		}
	}
}

// checkEnd checks a client once the room has recovered.
func (s *storm) checkEnd(c *client) {
	s.checkPhase(c, c.Phase())
	if err := s.verify(c); err != nil && !s.uncorrected[c] {
		s.failf("the replay of machine %d is wrong: %w", c.machine, err)
	}
	if err := s.checkChat(c); err != nil {
		s.failf("%w", err)
	}
}

func (s *storm) checkChat(c *client) error {
	heard := map[string]int{}
	for _, line := range c.View().Chat {
		author, number, _ := strings.Cut(line.Text, " ")
		n, _ := strconv.Atoi(number)
		if last, ok := heard[author]; ok && n != last+1 {
			return fmt.Errorf("machine %d has line %d of %s after line %d", c.machine, n, author, last)
		}
		heard[author] = n
	}
	for _, author := range s.living() {
		if got := heard[fmt.Sprint(author.peer.Life)]; got != s.said[author] {
			return fmt.Errorf("machine %d has %d of the %d lines of machine %d", c.machine, got, s.said[author], author.machine)
		}
	}
	return nil
}
