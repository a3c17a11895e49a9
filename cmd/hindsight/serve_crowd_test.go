package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"nhooyr.io/websocket"
	"nhooyr.io/websocket/wsjson"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// An idler is a member who parses nothing once it is in, and so leaves the processor to the server.
type idler struct {
	ws          *websocket.Conn
	code, token string
}

func (m *idler) join(ctx context.Context, server string) (err error) {
	again := m.ws != nil
	if m.ws, _, err = websocket.Dial(ctx, proto.Link{Server: server}.Socket(), nil); err != nil { //nolint:bodyclose // Dial closes it.
		return err
	}
	m.ws.SetReadLimit(-1)
	exchange := func(sent proto.Message) (got proto.Message) {
		if err == nil {
			err = wsjson.Write(ctx, m.ws, sent)
		}
		for err == nil && got.Challenge == nil && !got.Welcome && got.Reply == nil && got.Joined == nil {
			var kind websocket.MessageType
			var data []byte
			if kind, data, err = m.ws.Read(ctx); err == nil {
				got, err = proto.Decode(data, kind == websocket.MessageBinary)
			}
			if got.Error != nil {
				err = got.Error
			}
		}
		return got
	}
	if challenge := exchange(proto.Message{Hello: &proto.Hello{App: proto.App, Version: proto.Version}}).Challenge; err == nil {
		exchange(proto.Message{Answer: proto.Prove(proto.ToConnect, "", challenge.Salt, challenge.Salt)})
	}
	exchange(proto.Message{Request: &proto.Request{Do: proto.Guest}})
	if joined := exchange(proto.Message{Live: proto.Live{Join: &proto.Join{Room: m.code, Game: "test/1", Token: m.token, Life: 1, Again: again}}}).Joined; err == nil {
		m.code = joined.Code
		go idle(ctx, m.ws)
	}
	return err
}

func idle(ctx context.Context, ws *websocket.Conn) {
	pong, _ := (&proto.Message{Pong: true}).Append(nil)
	for kind, _, err := ws.Read(ctx); err == nil; kind, _, err = ws.Read(ctx) {
		if kind == websocket.MessageBinary {
			_ = ws.Write(ctx, kind, pong) // The next read fails too.
		}
	}
}

// joinAll lets 256 come at a time. They go to the servers in turn, as from a balancer.
func (f fleet) joinAll(b *testing.B, count int, member func(int) *idler) {
	var joining errgroup.Group
	joining.SetLimit(256)
	for i := range count {
		joining.Go(func() error { return member(i).join(b.Context(), f[i%len(f)].url) })
	}
	testenv.Check(b, joining.Wait())
}

// fill opens rooms, and fills them one after another.
func (f fleet) fill(b *testing.B, players, perRoom int) []idler {
	crowd, rooms := make([]idler, players), (players+perRoom-1)/perRoom
	for i := range crowd {
		crowd[i].token = rand.Text()
	}
	f.joinAll(b, rooms, func(room int) *idler { return &crowd[room*perRoom] })
	f.joinAll(b, players-rooms, func(i int) *idler {
		room := i / (perRoom - 1)
		m := &crowd[i+room+1]
		m.code = crowd[room*perRoom].code
		return m
	})
	return crowd
}

// BenchmarkReconnecting reports how long 5,000 take to be back in their rooms.
func BenchmarkReconnecting(b *testing.B) {
	for _, perRoom := range []int{4, 64} {
		b.Run(fmt.Sprint("rooms-of-", perRoom), func(b *testing.B) {
			f := serveFleet(b, 0)
			crowd := f.fill(b, 5000, perRoom)
			began := time.Now()
			for _, m := range crowd {
				_ = m.ws.CloseNow()
			}
			f.joinAll(b, len(crowd), func(i int) *idler { return &crowd[i] })
			b.ReportMetric(time.Since(began).Seconds(), "s")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkCrowd has 15,000 join rooms of four, and then idle. Costs are those of all servers
// together, without PostgreSQL's.
func BenchmarkCrowd(b *testing.B) {
	const players, statements, cpu = 15_000, "hindsight_database_statements_total", "process_cpu_seconds_total"
	for nodes, name := range []string{0: "SQLite", 1: "1-node", 3: "3-nodes"} {
		if name == "" {
			continue
		}
		b.Run(name, func(b *testing.B) {
			f := serveFleet(b, nodes)
			whileIdle := func(unit string) {
				const seconds = 12
				sent, used := f.metric(statements), f.metric(cpu)
				time.Sleep(seconds * time.Second)
				b.ReportMetric((f.metric(statements)-sent)/seconds, unit+"-queries/s")
				b.ReportMetric((f.metric(cpu)-used)/seconds, unit+"-cores")
			}
			resident := func() float64 {
				for _, s := range f {
					s.collect()
				}
				return f.metric("process_resident_memory_bytes") / 1024
			}
			whileIdle("empty")
			empty, sent, used, began := resident(), f.metric(statements), f.metric(cpu), time.Now()
			f.fill(b, players, 4)
			b.ReportMetric(players/time.Since(began).Seconds(), "joins/s")
			b.ReportMetric((f.metric(statements)-sent)/players, "queries/join")
			b.ReportMetric((f.metric(cpu)-used)*1e6/players, "µs/join")
			whileIdle("full")
			b.ReportMetric((resident()-empty)/players, "KiB/conn")
			if held := f.metric("hindsight_connections"); held != players {
				b.Fatalf("they hold %v connections", held)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
