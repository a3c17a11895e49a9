package netsim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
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

func (s *storm) witness(c *client, match proto.MatchID, frame netcode.Tick, sum uint64) {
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
	if phase == ui.Results {
		s.endings.noteScreen(c, view.Outcome)
		if err := s.verifyResult(c); err != nil {
			s.failf("the replay of machine %d is wrong: %w", c.machine, err)
		}
	}
	if view.Problem != nil {
		s.failf("machine %d failed: %s", c.machine, view.Problem.Text)
	}
	if len(s.damaged[c.Match()]) == 0 && c.Status().Desyncs > 0 {
		s.failf("machine %d saw a desync, though no state was damaged in that match", c.machine)
	}
}

// checkNotices looks at those that are new. They are of the match that the client is in, or was in when last looked at.
func (s *storm) checkNotices(c *client) {
	before, match := s.matches[c], c.Match()
	if match == (proto.MatchID{}) && c.Term() != nil { // It has heard of the match, and has yet to get a copy.
		match = c.Term().MatchID()
	}
	s.matches[c] = match
	for _, n := range c.Notices() {
		if n.Number <= s.noticed[c] {
			continue
		}
		s.noticed[c] = n.Number
		// A match ends in a crash or in failed resyncs only through damage, and only the damaged forfeit for that.
		damaged, spoilt := slices.Concat(s.damaged[before], s.damaged[match]), n.Reason.Failures > 0 || n.Reason.Code == term.Crashed
		blamed := n.Reason.Code == term.Damaged && !slices.Contains(damaged, n.Reason.Name)
		if n.Kind == notice.LinkClosed || n.Kind == notice.Disputed || spoilt && len(damaged) == 0 || blamed {
			s.failf("machine %d has the notice %+v", c.machine, n)
		}
	}
}

// checkEnd checks a client once the room has recovered.
func (s *storm) checkEnd(c *client) {
	s.checkPhase(c, c.Phase())
	if err := s.verify(c); err != nil {
		s.failf("the replay of machine %d is wrong: %w", c.machine, err)
	}
	if err := s.checkChat(c); err != nil {
		s.failf("%w", err)
	}
}

func (s *storm) checkChat(c *client) error {
	heard, lines := map[string]int{}, c.View().Chat
	for _, line := range lines {
		author, number, _ := strings.Cut(line.Text, " ")
		n, _ := strconv.Atoi(number)
		if last, ok := heard[author]; ok && n != last+1 {
			return fmt.Errorf("machine %d has line %d of %s after line %d", c.machine, n, author, last)
		}
		heard[author] = n
	}
	for _, author := range s.living() {
		got := heard[fmt.Sprint(author.peer.Life)]
		if scrolledAway := got == 0 && len(lines) == proto.ChatKept; got != s.said[author] && !scrolledAway {
			return fmt.Errorf("machine %d has %d of the %d lines of machine %d", c.machine, got, s.said[author], author.machine)
		}
	}
	return nil
}
