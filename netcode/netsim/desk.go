package netsim

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/referee"
)

// desk keeps the server's records of matches, as its database does: each change is stored before it is answered.
type desk struct {
	*docket.Notary
	clock *clock
	// runs counts the server's starts. The last was at up.
	runs        int
	up          time.Time
	attendances uint64

	// referee, if set, answers a hearing.
	referee func(*docket.Hearing) docket.Answer

	open     map[string]*openMatch
	closed   map[string]docket.Verdict
	verdicts []docket.Verdict // in order
}

type openMatch struct {
	docket.Record
	due      time.Time
	exhibits map[proto.ID][]byte
}

// attendance is the match that a socket's player is in.
type attendance struct {
	match  string
	socket docket.Socket
}

func newDesk(c *clock) *desk {
	return &desk{Notary: docket.NewNotary(nil), clock: c, open: map[string]*openMatch{}, closed: map[string]docket.Verdict{}}
}

func (d *desk) now() time.Time { return time.Unix(0, 0).Add(d.clock.now) }

func (d *desk) start() { d.runs, d.up = d.runs+1, d.now() }

// file returns the answer to a filing, and what to pass on of it. Either may be nil.
func (d *desk) file(k *socket, sent *proto.Filing) (*proto.Receipt, *proto.Shown) {
	f := d.Open(d.now(), sent, k.join.Token)
	if f == nil {
		return &proto.Receipt{Number: sent.Number, Closed: true}, nil
	}
	if f.Attends && f.ID != k.attends.match {
		d.disconnect(k, docket.CutOff)
		d.attendances++
		k.attends = attendance{f.ID, docket.Socket{Server: fmt.Sprint(d.runs), Number: d.attendances}}
	}
	var receipt proto.Receipt
	if _, closed := d.closed[f.ID]; !closed {
		m := cmp.Or(d.open[f.ID], &openMatch{exhibits: map[proto.ID][]byte{}})
		if !m.File(d.now(), f, k.attends.socket) {
			return nil, nil
		}
		if d.open[f.ID] = m; d.referee != nil {
			receipt.Wants = d.takePiece(m, f)
		}
		d.decide(f.ID)
	}
	if verdict, closed := d.closed[f.ID]; closed {
		receipt = verdict.Receipt()
	}
	receipt.Number = sent.Number
	return &receipt, f.Shown()
}

// takePiece has an exhibit heard as soon as it is whole.
func (d *desk) takePiece(m *openMatch, f *docket.Filing) (wants *int) {
	taken, wants := m.TakePiece(d.now(), f)
	if taken == nil {
		return wants
	}
	exhibit := append(m.exhibits[taken.By][:taken.Offset], taken.Data...) //nolint:gocritic // It is put back.
	if m.exhibits[taken.By] = exhibit; taken.Last {
		sum := sha256.Sum256(exhibit)
		h := m.Hearing(taken.By, exhibit, sum[:])
		m.Find(h, sum[:], d.referee(h).Finding)
	}
	return wants
}

// refereeOf returns a game's, which it asks as a server does.
func refereeOf[S, I any](g netcode.Game[S, I]) func(*docket.Hearing) docket.Answer {
	return func(h *docket.Hearing) (answer docket.Answer) {
		var out bytes.Buffer
		question, _ := json.Marshal(h) // It is plain data.
		if err := cmp.Or(referee.Answer(g, bytes.NewReader(question), &out), json.Unmarshal(out.Bytes(), &answer)); err != nil {
			answer.Doubt = err.Error()
		}
		return answer
	}
}

func (d *desk) disconnect(k *socket, how docket.Presence) {
	if m := d.open[k.attends.match]; m != nil {
		m.Disconnect(d.now(), k.attends.socket, how)
		d.decide(k.attends.match)
	}
}

func (d *desk) decide(id string) {
	m, runs := d.open[id], func(server string) bool { return server == fmt.Sprint(d.runs) }
	var verdict *docket.Verdict
	if verdict, m.due = m.Decide(docket.Circumstances{Now: d.now(), Up: d.up, Runs: runs, Refereed: d.referee != nil}); verdict != nil {
		delete(d.open, id)
		d.closed[id], d.verdicts = *verdict, append(d.verdicts, *verdict)
	}
}

func (d *desk) sweep() {
	for _, id := range slices.Sorted(maps.Keys(d.open)) {
		if !d.now().Before(d.open[id].due) {
			d.decide(id)
		}
	}
}

// store is a machine's storage, which outlasts the lives of its member.
type store map[string][]byte

func (s store) Load() (all [][]byte) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		all = append(all, s[name])
	}
	return all
}

func (s store) Store(name string, data []byte) error {
	if s[name] = data; data == nil {
		delete(s, name)
	}
	return nil
}
