package results

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/monitor"
	"github.com/hindsight-netplay/hindsight/signal/internal/referee"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
	"github.com/hindsight-netplay/hindsight/signal/internal/work"
)

const (
	// offerTime is how long other nodes count on this one's referees.
	offerTime = time.Minute
	// maxPieces bounds the exhibits that wait in the database, to 1 GiB.
	maxPieces = 1 << 30 / proto.PieceBytes
	// anyRules stands for those of a referee that is not ready yet.
	anyRules = "*"
)

// Referee returns a program, once that is ready.
type Referee func(context.Context) (referee.Program, error)

// BenchConfig is what a [Bench] works with. Sweep is how often it looks at the queue.
type BenchConfig struct {
	Referees []Referee
	Hearings store.Hearings
	// Alone is set if there are no other nodes.
	Alone   bool
	Monitor *monitor.Monitor
	Work    *work.Group
	Sweep   time.Duration
}

// Bench is a server's referees. Each hears one exhibit at a time, from the queue that all nodes share. It is safe for concurrent use.
type Bench struct {
	config BenchConfig
	wakes  []work.Bell

	mu sync.Mutex
	// own has the rules of each referee, or "" for one that fails. others has those of the whole service.
	own, others []string
	full        bool
}

// NewBench returns one that does nothing until it is given to [Start].
func NewBench(config BenchConfig) *Bench {
	b := &Bench{config: config, own: slices.Repeat([]string{anyRules}, len(config.Referees))}
	for range config.Referees {
		b.wakes = append(b.wakes, work.NewBell())
	}
	return b
}

// heardFunc takes a referee's answer, with the sum of the exhibit.
type heardFunc func(*store.Case, *docket.Hearing, []byte, docket.Answer)

func (b *Bench) start(heard heardFunc) {
	b.keepUp()
	b.config.Work.Repeat(5*b.config.Sweep, func(time.Time) { b.keepUp() })
	for i, ready := range b.config.Referees {
		b.config.Work.Go(func() { b.sit(i, ready, heard) })
	}
}

// Refereed reports whether some node has a referee for the rules, or is about to.
func (b *Bench) Refereed(rules string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Contains(b.own, anyRules) || rules != "" && (slices.Contains(b.own, rules) || slices.Contains(b.others, rules))
}

func (b *Bench) hasRoom() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !b.full
}

func (b *Bench) wake() {
	for _, bell := range b.wakes {
		bell.Ring()
	}
}

func (b *Bench) set(i int, rules string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.own[i] = rules
}

// keepUp tells the other nodes of this one's referees, and hears of theirs.
func (b *Bench) keepUp() {
	s := b.config
	b.mu.Lock()
	own := slices.DeleteFunc(slices.Clone(b.own), func(rules string) bool { return rules == "" || rules == anyRules || s.Alone })
	b.mu.Unlock()
	others, err := s.Hearings.Offer(own, offerTime)
	pieces, piecesErr := s.Hearings.Pieces()
	if s.Monitor.NoteFailure(err); err == nil && piecesErr == nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.others, b.full = others, pieces > maxPieces
	}
}

// sit runs one referee until the work is stopped.
func (b *Bench) sit(i int, ready Referee, heard heardFunc) {
	s := b.config
	var version, rules string
	for !s.Work.Stopped() {
		unready := time.AfterFunc(s.Sweep/10, func() { b.set(i, anyRules) })
		program, err := ready(s.Work)
		unready.Stop()
		now := ""
		if err == nil {
			now, err = program.Version()
		}
		if err == nil && now != version {
			var game string
			if game, err = program.Game(s.Work); err == nil {
				s.Monitor.Info("the referee is ready", "game", game)
			}
			version, rules = now, docket.RulesOf(game)
		}
		if err != nil && !s.Work.Stopped() {
			s.Monitor.Advise("the referee does not run, so results are not verified", "error", err)
			rules = ""
		}
		if b.set(i, rules); rules != "" && b.hear(program, rules, heard) {
			continue
		}
		select {
		case <-s.Work.Done():
		case <-b.wakes[i]:
		case <-time.After(s.Sweep):
		}
	}
}

// hear reports whether there was a case.
func (b *Bench) hear(program referee.Program, rules string, heard heardFunc) bool {
	s := b.config
	c, err := s.Hearings.Claim(rules, referee.MaxTime+offerTime)
	if s.Monitor.NoteFailure(err); err != nil || c == nil {
		return false
	}
	sum := sha256.Sum256(c.Exhibit)
	var h *docket.Hearing
	if c.Record != nil {
		h = c.Record.Hearing(c.By, c.Exhibit, sum[:])
	}
	if h == nil {
		return true
	}
	answer, err := program.Hear(s.Work, h)
	if s.Work.Stopped() {
		return false
	}
	if err != nil {
		s.Monitor.Advise("the referee failed on a match, which is not verified", "result", c.Match, "error", err)
		answer = docket.Answer{Finding: docket.Finding{Doubt: "the referee failed"}}
	} else if answer.Doubt != "" {
		s.Monitor.Info("a player's recording does not prove their result", "result", c.Match, "member", c.By, "why", answer.Doubt)
	}
	heard(c, h, sum[:], answer)
	return true
}
