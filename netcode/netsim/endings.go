package netsim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/report"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// endings is what the players have seen of their matches, to hold the server's verdicts against.
type endings struct {
	// last has the life in which each member last played in a match.
	last map[part]*client
	// outlasted has those that another player has gone on without for longer than a reload
	// takes, once that life had ended. missed has since when each life has missed each.
	outlasted map[part]bool
	missed    map[absence]time.Duration
	shown     []shown
}

// part is one member's in one match.
type part struct {
	match  proto.MatchID
	member proto.ID
}

type absence struct {
	of part
	by *client
}

// shown is an outcome on a screen.
type shown struct {
	machine int
	outcome *ui.Outcome
}

func newEndings() endings {
	return endings{last: map[part]*client{}, outlasted: map[part]bool{}, missed: map[absence]time.Duration{}}
}

func (e *endings) notePlay(c *client) {
	term, match := c.Term(), c.Match()
	if !c.Seated() || term.MatchID() != match {
		return
	}
	own := part{match, c.peer.ID}
	e.last[own] = c
	delete(e.outlasted, own)
	for _, seat := range term.Seats {
		other := part{match, seat.ID}
		a := absence{other, c}
		quit := seat.Away() && !seat.Slow && e.last[other] != nil && e.last[other].dead && c.world.clients[e.last[other].machine].dead
		switch since, known := e.missed[a]; {
		case seat.Local > 0:
		case !quit:
			delete(e.missed, a)
		case !known:
			e.missed[a] = c.world.now
		case c.world.now-since > proto.ReloadTime+time.Second:
			e.outlasted[other] = true
		}
	}
}

func (e *endings) noteScreen(c *client, o *ui.Outcome) {
	e.shown = append(e.shown, shown{c.machine, o})
}

// check is for when the server has closed every match.
func (e *endings) check(verdicts []docket.Verdict, dropIn bool) error {
	byMatch := map[proto.MatchID]docket.Verdict{}
	for _, v := range verdicts {
		if _, twice := byMatch[v.MatchID]; twice || !v.Agreed {
			return fmt.Errorf("match %d has different results, though nobody has lied: %+v", v.Match, v)
		}
		if byMatch[v.MatchID] = v; len(v.Cheats) > 0 {
			return fmt.Errorf("match %d has cheats, though nobody has lied: %+v", v.Match, v)
		}
	}
	for p := range e.last {
		v, ended := byMatch[p.match]
		if !ended {
			return fmt.Errorf("match %d has no result", p.match.Match)
		}
		// The rules may give a quitter the match, or a draw. Nothing else may.
		r := v.Versions[0]
		entrant, known := v.Entrant(int(p.member))
		if e.outlasted[p] && !dropIn && known && (r.Forfeit || r.Stopped) && v.FateOfEntrant(entrant) != proto.Lost {
			return fmt.Errorf("member %d has quit match %d, and has not lost it: %+v", p.member, v.Match, v)
		}
	}
	for _, s := range e.shown {
		if !slices.ContainsFunc(verdicts, func(v docket.Verdict) bool { return says(v.Versions[0].Result, s.outcome) }) {
			return fmt.Errorf("the server and machine %d have different results:\n  %+v\n  %+v", s.machine, verdicts, *s.outcome)
		}
	}
	return nil
}

// says leaves out the names, which the server has its own say on.
func says(r proto.Result, o *ui.Outcome) bool {
	sameSeats := slices.EqualFunc(r.Players, o.Players, func(a proto.Standing, b ui.Standing) bool {
		a.Name = b.Name
		return ui.Standing(a) == b
	})
	return sameSeats && int(r.Match) == o.Match && r.Frames == int(o.Frames) && r.Checksum == o.Checksum && r.Stopped == o.Stopped && r.Forfeit == o.Forfeit
}

// closeDown has every machine close its tab, and visit the page again an hour later. It returns
// once the server has stopped waiting for anyone.
func (w *world) closeDown() {
	for _, c := range w.living() {
		c.kill(true)
	}
	w.runFor(time.Second + 2*w.RTT)
	w.skip(time.Hour)
	for _, c := range w.clients {
		w.visit(c)
	}
	w.skip(docket.VisitTime)
}

// skip lets time pass in which nobody is in the room.
func (w *world) skip(d time.Duration) {
	w.advance(socketTimeout)
	for end := w.now + d; w.now < end; {
		w.advance(min(d/60, end-w.now))
		w.server.sweep()
	}
}

// visit delivers what a machine has kept, as its page does when it is next opened.
func (w *world) visit(c *client) {
	for courier, now := report.NewCourier(c.store), time.Duration(0); courier.Undelivered() > 0 && now < time.Minute; now += time.Second {
		var receipts []*proto.Receipt
		courier.Deliver(now, func(msg proto.Live) {
			receipt, _ := w.server.file(new(socket), msg.Filing)
			receipts = append(receipts, receipt)
		})
		for _, r := range receipts {
			if r != nil {
				courier.Receive(r)
			}
		}
	}
}

// verifyResult holds the replay on a client's results screen against the outcome there.
func verifyResult[S, I any](g netcode.Game[S, I], c *client) error {
	data, outcome := c.Replay(), c.View().Outcome
	if data == nil {
		return nil
	}
	replay, err := netcode.OpenReplay(g, data)
	if err != nil {
		return err
	}
	if err := replay.Verify(); err != nil && !errors.Is(err, bridge.ErrUnplayed) {
		return err
	}
	result, over := replay.Result()
	if !over && replay.End() != outcome.Frames { // Its recorder was not there at the end.
		return nil
	}
	for seat, s := range outcome.Players {
		if !over || s.Won != result.Winners.Has(seat) || replay.Forfeit() != outcome.Forfeit || replay.Checksum() != outcome.Checksum {
			return fmt.Errorf("it ends in %+v at %s, and the match in %+v", result, replay.Checksum(), *outcome)
		}
	}
	return nil
}
