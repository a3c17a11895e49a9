package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"nhooyr.io/websocket"
	"nhooyr.io/websocket/wsjson"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// These benchmarks load a server in another process, over loopback, and read its
// costs from its own metrics. Each runs once, whatever -benchtime says.

type measuredServer struct {
	server
	metricsURL string
	stdin      io.Writer
}

func serveMeasured(b *testing.B, flags ...string) measuredServer {
	cmd := serveCommand(b.TempDir(), append(flags, "--metrics-listen=127.0.0.1:0", "--max-connections-per-address=20000", "--max-rooms-per-address=10000")...)
	cmd.Env = append(cmd.Env, beTheCommand+"=collecting")
	stdin, err := cmd.StdinPipe()
	testenv.Check(b, err)
	s := serving(b, cmd)
	return measuredServer{s, s.AwaitOutput(`serving metrics" url=(\S+)`), stdin}
}

// fleet is one server on SQLite, or several nodes.
type fleet []measuredServer

func serveFleet(b *testing.B, nodes int) (f fleet) {
	if nodes == 0 {
		return fleet{serveMeasured(b)}
	}
	url := testenv.StartPostgres(b, "fsync=on").NewDatabase(b)
	for range nodes {
		f = append(f, serveMeasured(b, "--database", url))
	}
	return f
}

func (f fleet) metric(name string) (sum float64) {
	for _, s := range f {
		sum += s.metric(name)
	}
	return sum
}

func (s measuredServer) metric(name string) float64 {
	_, page := fetch(s.tb, http.DefaultClient, s.metricsURL)
	match := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(page)
	if match == nil {
		s.tb.Skipf("this system does not report %s", name)
	}
	value, err := strconv.ParseFloat(match[1], 64)
	testenv.Check(s.tb, err)
	return value
}

func (s measuredServer) residentKiB() float64 {
	return s.metric("process_resident_memory_bytes") / 1024
}

func (s measuredServer) collect() {
	before := strings.Count(s.Stdout.String(), "collected")
	fmt.Fprint(s.stdin, "!")
	testenv.Eventually(s.tb, "the collection", func() bool { return strings.Count(s.Stdout.String(), "collected") > before })
}

// BenchmarkServerConnections reports the growth of the server's resident memory for
// each logged-in connection: as it stands once all are in, after a collection, and
// after a collection once all have left.
func BenchmarkServerConnections(b *testing.B) {
	for _, load := range []struct {
		name    string
		n       int
		inRooms bool
	}{{"1000", 1000, false}, {"10000", 10_000, false}, {"10000-in-rooms-of-4", 10_000, true}} {
		b.Run(load.name, func(b *testing.B) {
			s := serveMeasured(b)
			// The first few thousand page in the program and grow its heap to the
			// least that Go keeps, which is no cost of the next ones.
			for range 2000 {
				visit(b, s.url).asGuest().Close()
			}
			idle := s.residentKiB()
			s.collect()
			idleCollected := s.residentKiB()
			report := func(unit string, base float64) { b.ReportMetric((s.residentKiB()-base)/float64(load.n), unit) }

			visitors, link := make([]visitor, load.n), s.url
			for i := range visitors {
				if i%4 == 0 {
					link = s.url
				}
				if visitors[i] = visit(b, link).asGuest(); load.inRooms {
					link = s.url + "#" + visitors[i].join().Code
				}
			}
			report("KiB/conn", idle)
			s.collect()
			report("KiB/conn-collected", idleCollected)
			if held := s.metric("hindsight_connections"); int(held) != load.n {
				b.Fatalf("the server holds %v connections", held)
			}
			for _, v := range visitors {
				v.Close()
			}
			testenv.Eventually(b, "all to have left", func() bool { return s.metric("hindsight_connections") == 0 })
			s.collect()
			report("KiB/conn-left", idleCollected)
			b.ReportMetric(0, "ns/op")
		})
	}
}

// bareMember joins a room, and then lends its TCP connection. Load made that way
// costs little, and so takes little of the caches and cores that the server needs.
func bareMember(b *testing.B, link proto.Link) (tcp net.Conn, code string) {
	transport := &http.Transport{DialContext: func(_ context.Context, network, address string) (_ net.Conn, err error) {
		tcp, err = net.Dial(network, address)
		return tcp, err
	}}
	ws, _, err := websocket.Dial(b.Context(), link.Socket(), &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}}) //nolint:bodyclose // Dial closes it.
	testenv.Check(b, err)
	b.Cleanup(func() { _ = ws.CloseNow() })
	receive := func() (m proto.Message) {
		testenv.Check(b, wsjson.Read(b.Context(), ws, &m))
		return m
	}
	exchange := func(m proto.Message) proto.Message {
		testenv.Check(b, wsjson.Write(b.Context(), ws, m))
		return receive()
	}
	challenge := exchange(proto.Message{Hello: &proto.Hello{App: proto.App, Version: proto.Version}}).Challenge
	exchange(proto.Message{Answer: proto.Prove(proto.ToConnect, "", challenge.Salt, challenge.Salt)})
	exchange(proto.Message{Request: &proto.Request{Do: proto.Guest}})
	exchange(proto.Message{Live: proto.Live{Join: &proto.Join{Room: link.Room, Game: "test/1", Token: rand.Text(), Life: 1}}})
	joined, _ := receive(), receive()
	return tcp, joined.Joined.Code
}

// relayFrame is a masked WebSocket frame that relays 200 bytes to a member.
func relayFrame(to proto.ID) []byte {
	message, _ := (&proto.Message{Live: proto.Live{Relay: &proto.Relay{Peer: to, Data: make([]byte, 200)}}}).Append(nil)
	const mask = 0x5a
	frame := []byte{0x82, 0x80 | 126, 0, byte(len(message)), mask, mask, mask, mask}
	for _, b := range message {
		frame = append(frame, b^mask)
	}
	return frame
}

// awaitRelay skips the server's frames up to and including one of 200 relayed bytes.
func awaitRelay(r *bufio.Reader) error {
	for {
		header, err := r.Peek(4)
		if err != nil {
			return err
		}
		size := 2 + int(header[1])
		if header[1] == 126 {
			size = 4 + int(binary.BigEndian.Uint16(header[2:]))
		}
		isRelay := header[0] == 0x82 && size > 200
		if _, err := r.Discard(size); err != nil || isRelay {
			return err
		}
	}
}

// BenchmarkServerRelay reports the server's CPU time, user and system, for each
// 200-byte message that it relays between 100 pairs. At 60Hz every player sends
// at that rate, out of step with the others, as in matches. Flat out, each sends
// as soon as it has received, so the server is never idle. Forwarded, the two of a pair are on different nodes.
func BenchmarkServerRelay(b *testing.B) {
	const players, each = 200, 600
	for _, name := range []string{"60Hz", "flat-out", "60Hz-forwarded"} {
		b.Run(name, func(b *testing.B) {
			s := serveFleet(b, 2*strings.Count(name, "forwarded"))
			conns, frames := make([]net.Conn, players), [2][]byte{relayFrame(2), relayFrame(1)}
			for i := 0; i < players; i += 2 {
				link := proto.Link{Server: s[0].url}
				conns[i], link.Room = bareMember(b, link)
				link.Server = s[len(s)-1].url
				conns[i+1], _ = bareMember(b, link)
			}
			send := func(player int) { _, _ = conns[player].Write(frames[player%2]) } // A failure shows at the other end.

			var playing sync.WaitGroup
			cpu, began := s.metric("process_cpu_seconds_total"), time.Now()
			for player, conn := range conns {
				testenv.Check(b, conn.SetDeadline(began.Add(testenv.Patience)))
				playing.Go(func() {
					r := bufio.NewReader(conn)
					for range each {
						if name == "flat-out" {
							send(player)
						}
						if err := awaitRelay(r); err != nil {
							b.Error(err)
							return
						}
					}
				})
			}
			for i := 0; name != "flat-out" && i < players*each; i++ {
				time.Sleep(time.Until(began.Add(time.Duration(i) * time.Second / (60 * players))))
				send(i % players)
			}
			playing.Wait()
			b.ReportMetric(players*each/time.Since(began).Seconds(), "msg/s")
			b.ReportMetric((s.metric("process_cpu_seconds_total")-cpu)*1e6/(players*each), "server-µs/msg")
			b.ReportMetric(0, "ns/op")
		})
	}
}
