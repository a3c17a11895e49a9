package results

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
	"github.com/hindsight-netplay/hindsight/signal/internal/work"
)

const (
	// batch bounds the matches of one transaction.
	batch = 64
	// With maxWaiting errands, filings are dropped. Their senders repeat them.
	maxWaiting = 20_000
	retryAfter = 500 * time.Millisecond
)

// Desk takes what players file. Nobody waits for the database meanwhile. It is safe for concurrent use.
type Desk struct {
	// server names this run of this server.
	server  string
	config  *Config
	sockets atomic.Uint64
	// wake is for errands, and decided is told of new results.
	wake, decided work.Bell

	mu      sync.Mutex
	errands []errand
}

// An errand is a filing, or the end of a hearing, or with neither the end of a socket.
type errand struct {
	match  string
	socket docket.Socket
	how    docket.Presence

	filing *docket.Filing
	answer func(proto.Receipt)
	heard  bool
	wants  *int

	find func(*store.Match)
}

// Caller is one socket's business at a desk. The zero value has had none. It is not safe for concurrent use.
type Caller struct {
	// Token is the one that the socket has joined with, if it has.
	Token  string
	socket docket.Socket
	// last is the match of its last filing, and attends the one that it is in.
	last, attends string
}

// File takes a filing, and later calls answer from another goroutine, unless it fails. A filing
// for another match than the caller's last is taken only if mayOpen says so. It returns anything to pass on to the other players.
func (d *Desk) File(c *Caller, sent *proto.Filing, mayOpen func() bool, answer func(proto.Receipt)) *proto.Shown {
	numbered := func(r proto.Receipt) {
		r.Number = sent.Number
		answer(r)
	}
	f := d.config.Notary.Open(time.Now(), sent, c.Token)
	if f == nil {
		numbered(proto.Receipt{Closed: true})
		return nil
	}
	if f.ID != c.last && f.ID != c.attends && !mayOpen() {
		return nil
	}
	if c.last = f.ID; f.Attends && f.ID != c.attends {
		d.Disconnect(c, docket.CutOff)
		c.attends, c.socket = f.ID, docket.Socket{Server: d.server, Number: d.sockets.Add(1)}
	}
	d.add(errand{match: f.ID, socket: c.socket, filing: f, answer: numbered})
	return f.Shown()
}

// heard takes a referee's answer.
func (d *Desk) heard(c *store.Case, h *docket.Hearing, sum []byte, answer docket.Answer) {
	d.add(errand{match: c.Match, find: func(m *store.Match) {
		if m.Record.Find(h, sum, answer.Finding) {
			m.Heard = append(m.Heard, store.Heard{By: h.By, Answer: &answer})
		}
	}})
}

// Disconnect says how a caller's socket has ended.
func (d *Desk) Disconnect(c *Caller, how docket.Presence) {
	if c.attends != "" {
		d.add(errand{match: c.attends, socket: c.socket, how: how})
	}
}

func (d *Desk) add(e errand) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if e.filing == nil || len(d.errands) < maxWaiting {
		d.errands = append(d.errands, e)
		d.wake.Ring()
	}
}

func (d *Desk) run(ctx context.Context) {
	sweep := time.NewTicker(d.config.Sweep)
	defer sweep.Stop()
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-d.wake:
			err = d.runErrands()
		case <-sweep.C:
			err = d.sweep(ctx)
		}
		if d.config.Monitor.NoteFailure(err); err != nil {
			d.config.Work.Sleep(retryAfter)
		}
	}
}

// runErrands does the oldest. After a failure they stay, since nobody would repeat the end of a socket.
func (d *Desk) runErrands() error {
	d.mu.Lock()
	oldest := slices.Clone(d.errands[:min(len(d.errands), batch)])
	d.mu.Unlock()
	byMatch := map[string][]errand{}
	for _, e := range oldest {
		byMatch[e.match] = append(byMatch[e.match], e)
	}
	err := d.update(slices.Collect(maps.Keys(byMatch)), byMatch)
	d.mu.Lock()
	defer d.mu.Unlock()
	if err == nil {
		d.errands = slices.Delete(d.errands, 0, len(oldest))
	}
	if len(d.errands) > 0 {
		d.wake.Ring()
	}
	return err
}

// sweep looks again at the matches that are due, for as long as no errand waits.
func (d *Desk) sweep(ctx context.Context) error {
	for {
		due, err := d.config.Store.DueMatches(batch)
		if err == nil {
			err = d.update(due, nil)
		}
		if err != nil || len(due) < batch || len(d.wake) > 0 || ctx.Err() != nil {
			return err
		}
	}
}

func (d *Desk) update(ids []string, errands map[string][]errand) error {
	if len(ids) == 0 {
		return nil
	}
	like := store.Result{Announce: d.config.Announce != nil, Rated: !d.config.NoLadder}
	matches, err := d.config.Store.UpdateMatches(ids, like, func(m *store.Match, now time.Time) (*docket.Verdict, time.Time) {
		for i := range errands[m.ID] {
			d.apply(m, now, &errands[m.ID][i])
		}
		if m.Record.Empty() {
			return nil, now
		}
		return m.Record.Decide(docket.Circumstances{
			Now: now, Up: now.Add(-d.config.Service.Uptime()), Runs: d.runs, Refereed: d.config.Bench.Refereed(m.Record.Rules),
		})
	})
	if err != nil {
		return err
	}
	for _, m := range matches {
		receipt := proto.Receipt{Closed: m.Record == nil}
		if m.Verdict != nil {
			receipt = m.Verdict.Receipt()
			d.decided.Ring()
		} else if len(m.Uploads) > 0 {
			d.config.Bench.wake()
		}
		for _, e := range errands[m.ID] {
			if receipt.Wants = e.wants; e.filing != nil && (e.heard || receipt.Closed) {
				e.answer(receipt)
			}
		}
	}
	return nil
}

func (d *Desk) apply(m *store.Match, now time.Time, e *errand) {
	switch bench := d.config.Bench; {
	case e.find != nil:
		e.find(m)
	case e.filing == nil:
		m.Record.Disconnect(now, e.socket, e.how)
	default:
		var taken *docket.Upload
		if e.heard = m.Record.File(now, e.filing, e.socket); e.heard && bench.Refereed(m.Record.Rules) && bench.hasRoom() {
			taken, e.wants = m.Record.TakePiece(now, e.filing)
		}
		if taken != nil {
			m.Uploads = append(m.Uploads, *taken)
		}
	}
}

func (d *Desk) runs(server string) bool { return server == d.server || d.config.Service.Runs(server) }
