package netsim

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// faults are all that can strike a storm. Each is given a living client.
var faults = []func(*storm, *client){
	(*storm).damage, (*storm).crash, (*storm).crashTwo, (*storm).crashAll, (*storm).leave, (*storm).arrive,
	(*storm).freeze, (*storm).partition, (*storm).cutOneWay, (*storm).breakPair, (*storm).stopServer,
	(*storm).dropSocket, (*storm).echo, (*storm).command, (*storm).chat, (*storm).stutter, (*storm).slowLine,
	(*storm).cutOffSofa, (*storm).damageOften, (*storm).longOutage, (*storm).kick, (*storm).reloadAtTheEnd, (*storm).crowd,
}

// dropInFaults also strike a game with drop-in.
var dropInFaults = []func(*storm, *client){(*storm).raceForSeat, (*storm).arriveInResync, (*storm).arriveAsAdminLeaves}

// schedule picks which kinds of fault this storm has, and when they strike. Some come
// in quick succession, to land in the middle of the recovery from the last.
func (s *storm) schedule() {
	var kinds []func(*storm, *client)
	possible := faults
	if s.dropIn {
		possible = slices.Concat(faults, dropInFaults)
	}
	for _, fault := range possible {
		for range s.dice.IntN(3) {
			kinds = append(kinds, fault)
		}
	}
	s.calm = s.now + stormTime
	for at, n := time.Duration(0), 1+s.dice.IntN(20); n > 0 && len(kinds) > 0; n-- {
		if at += s.upTo(2 * time.Second); s.dice.IntN(2) == 0 {
			at = s.upTo(stormTime)
		}
		fault := kinds[s.dice.IntN(len(kinds))]
		s.after(at%stormTime, func() {
			if living := s.living(); len(living) > 0 {
				fault(s, s.victim(living))
			}
		})
	}
}

// victim favours the admin.
func (s *storm) victim(living []*client) *client {
	for _, c := range living {
		if c.Status().Admin && s.dice.IntN(3) == 0 {
			return c
		}
	}
	return living[s.dice.IntN(len(living))]
}

func (s *storm) upTo(d time.Duration) time.Duration {
	return time.Duration(s.dice.Int64N(int64(d))).Round(time.Millisecond)
}

// spell returns how long a fault lasts: often about as long as a timeout, sometimes far longer.
func (s *storm) spell() time.Duration {
	d := s.upTo([...]time.Duration{time.Second, 3 * time.Second, 15 * time.Second}[s.dice.IntN(3)])
	if s.dice.IntN(60) == 0 {
		d += time.Minute // for which a match waits
	}
	s.calm = max(s.calm, s.now+d+time.Second)
	return d
}

func (s *storm) damage(c *client) {
	s.calm = max(s.calm, max(c.thaw, s.now)+repairTime+repairFrames*s.tick)
	c.run(func() {
		s.logf("machine %d is damaged", c.machine)
		c.Corrupt(c.now())
		s.damaged[c.Match()] = append(s.damaged[c.Match()], nameOf(c.machine))
	})
}

func (s *storm) damageOften(c *client) {
	for at := time.Duration(0); at < stormTime; at += time.Second / 2 {
		s.after(at, func() { s.damage(c) })
	}
	s.calm = max(s.calm, s.now+stormTime)
}

func (s *storm) kick(c *client) {
	s.logf("the admin is asked to kick machine %d", c.machine)
	s.calm = max(s.calm, s.now+3*time.Second)
	for _, admin := range s.living() {
		if s.now >= admin.thaw {
			_ = admin.do(ui.Command{Do: ui.Kick, Value: int(c.peer.ID)}) // Most are not the admin.
		}
	}
}

// reloadAtTheEnd strikes as soon as a match has ended for one of its players, and not yet for all.
func (s *storm) reloadAtTheEnd(c *client) {
	switch {
	case c.dead || s.now > s.calm-2*time.Second:
	case c.Phase() == ui.Playing && slices.ContainsFunc(s.living(), func(other *client) bool { return other.Over() && other.Phase() == ui.Playing }):
		s.logf("machine %d reloads as the match ends", c.machine)
		s.reload(c)
	default:
		s.after(pollEvery, func() { s.reloadAtTheEnd(c) })
	}
}

func (s *storm) crash(c *client) {
	hangUp, returns, away := s.dice.IntN(3) > 0, s.dice.IntN(4) > 0, s.spell()
	s.logf("machine %d dies (hangs up %t, returns %t after %v)", c.machine, hangUp, returns, away)
	c.kill(hangUp)
	if returns {
		s.after(away, func() {
			if s.clients[c.machine] == c {
				s.reload(c)
			}
		})
	}
}

func (s *storm) crashTwo(c *client) {
	s.crash(c)
	if living := s.living(); len(living) > 0 {
		s.crash(s.victim(living))
	}
}

func (s *storm) crashAll(*client) {
	s.logf("everyone reloads")
	for _, c := range s.living() {
		s.reload(c)
	}
}

func (s *storm) leave(c *client) {
	s.logf("machine %d leaves", c.machine)
	s.calm = max(s.calm, c.thaw+3*time.Second, s.now+3*time.Second)
	c.run(func() { c.Leave(c.now()) })
}

func (s *storm) arrive(*client) {
	g := s.guest(s.seats)
	s.logf("machine %d arrives, with %d companions", len(s.clients), g.companions)
	s.join(g)
}

// crowd brings a few spectators, or now and then dozens.
func (s *storm) crowd(*client) {
	const maxMachines = 48
	size := min([...]int{3, 4, 5, 6, 6, 6, 10, 32}[s.dice.IntN(8)], maxMachines-len(s.clients))
	s.logf("%d spectators arrive, from machine %d on", size, len(s.clients))
	for range size {
		s.join(guest{spectate: true})
	}
}

// raceForSeat brings one more newcomer than there are free seats, and at least two.
func (s *storm) raceForSeat(c *client) {
	newcomers := 2
	if len(s.living()) <= s.seats {
		newcomers = max(s.seats-c.Status().Players+1, newcomers)
	}
	for range newcomers {
		s.arrive(c)
	}
}

// whileArriving has something strike the admin at some point of a newcomer's way in.
func (s *storm) whileArriving(c *client, strike func(admin *client)) {
	s.arrive(c)
	d := s.upTo(time.Second + 8*s.RTT)
	s.calm = max(s.calm, s.now+d+time.Second)
	s.after(d, func() {
		if i := slices.IndexFunc(s.clients, func(c *client) bool { return !c.dead && c.Status().Admin }); i >= 0 {
			strike(s.clients[i])
		}
	})
}

func (s *storm) arriveInResync(c *client) {
	s.whileArriving(c, func(admin *client) {
		s.logf("machine %d is asked to resync", admin.machine)
		admin.run(func() { _ = admin.do(ui.Command{Do: ui.Resync}) }) // There may be no match.
	})
}

func (s *storm) arriveAsAdminLeaves(c *client) {
	s.whileArriving(c, [...]func(*client){s.leave, s.crash}[s.dice.IntN(2)])
}

// cutOffSofa parts the machine with the most players from the others. It may keep the server.
func (s *storm) cutOffSofa(*client) {
	c, d := slices.MaxFunc(s.living(), func(a, b *client) int { return localPlayers(a) - localPlayers(b) }), s.spell()
	var rest []int
	for machine := Server + s.dice.IntN(2); machine < len(s.clients); machine++ {
		if machine != c.machine {
			rest = append(rest, machine)
		}
	}
	s.logf("machine %d, with %d players, loses %v for %v", c.machine, localPlayers(c), rest, d)
	s.isolate([]int{c.machine}, rest, d)
}

func (s *storm) freeze(c *client) {
	d := s.spell() / 3
	s.logf("machine %d freezes for %v", c.machine, d)
	c.thaw = max(c.thaw, s.now+d)
}

func (s *storm) stutter(c *client) {
	d, frozen := 2*s.spell(), 250*time.Millisecond+s.upTo(500*time.Millisecond)
	s.logf("machine %d freezes for %v of each second, for %v", c.machine, frozen, d)
	s.calm = max(s.calm, s.now+d+time.Second)
	c.stutter(frozen, d)
}

func (s *storm) slowLine(c *client) {
	d, lag := s.spell(), s.upTo(700*time.Millisecond)
	s.logf("machine %d has %v more lag each way, for %v", c.machine, lag, d)
	l := s.line(c.machine)
	l.lag += lag
	s.after(d, func() { l.lag -= lag })
}

func (s *storm) partition(c *client) {
	side, rest, d := []int{c.machine}, []int{}, s.spell()
	for machine := Server; machine < len(s.clients); machine++ {
		if machine != c.machine && s.dice.IntN(3) == 0 {
			side = append(side, machine)
		} else if machine != c.machine {
			rest = append(rest, machine)
		}
	}
	s.logf("machines %v are cut off for %v", side, d)
	s.isolate(side, rest, d)
}

func (s *storm) cutOneWay(c *client) {
	deaf, d := s.dice.IntN(2) == 0, s.spell()
	s.logf("machine %d is deaf (%t) or mute for %v", c.machine, deaf, d)
	for other := Server; other < len(s.clients); other++ {
		if deaf {
			s.cut(other, c.machine, d)
		} else {
			s.cut(c.machine, other, d)
		}
	}
}

func (s *storm) breakPair(c *client) {
	other, d := s.dice.IntN(len(s.clients)+1)+Server, s.spell()
	s.logf("machines %d and %d lose each other for %v", c.machine, other, d)
	s.isolate([]int{c.machine}, []int{other}, d)
}

func (s *storm) echo(*client) {
	d := s.spell()
	s.logf("packets come again, seconds late, for %v", d)
	for _, p := range s.paths {
		p.echoUntil = s.now + d
	}
}

func (s *storm) stopServer(*client) { s.outageOf(s.spell()) }

// longOutage spans several matches, if they are short.
func (s *storm) longOutage(*client) {
	d := 10*time.Second + s.upTo(20*time.Second)
	s.calm = max(s.calm, s.now+d+time.Second)
	s.outageOf(d)
}

func (s *storm) outageOf(d time.Duration) {
	s.logf("the server is down for %v", d)
	s.server.crash(s.lives)
	s.after(d, s.server.start)
}

func (s *storm) dropSocket(c *client) {
	s.logf("machine %d loses its socket", c.machine)
	s.calm = max(s.calm, s.now+3*time.Second)
	if k := c.socket; k != nil {
		k.up.closed, k.down.closed = true, true
		s.server.disconnect(k, false)
		c.loseSocket(k)
	}
}

func (s *storm) command(c *client) {
	var commands []ui.Command
	switch s.dice.IntN(6) {
	case 0:
		commands = []ui.Command{{Do: ui.PauseMatch}}
	case 1:
		commands = []ui.Command{{Do: ui.Resync}}
	case 2:
		commands = []ui.Command{{Do: ui.Delay, Value: s.dice.IntN(8) - 1}}
	case 3:
		commands = []ui.Command{{Do: ui.Swap, Value: 0}, {Do: ui.Swap, Value: 1}}
	case 4:
		commands = []ui.Command{{Do: ui.Abort}}
	default:
		commands = []ui.Command{{Do: ui.Stop, Value: 1}}
	}
	s.logf("everyone is asked to %s", commands[0].Do)
	for _, other := range s.living() {
		for _, cmd := range commands {
			if other == c || cmd.Do != ui.PauseMatch && cmd.Do != ui.Abort {
				other.run(func() { _ = other.do(cmd) }) // Most are not for this member, or not for now.
			}
		}
	}
}

func (s *storm) chat(*client) {
	for _, c := range s.living() {
		if len(c.View().Chat) < 50 && s.now >= c.thaw && c.do(ui.Command{Do: ui.Say, Text: fmt.Sprint(c.peer.Life, s.said[c]+1)}) == nil {
			s.said[c]++
		}
	}
}
