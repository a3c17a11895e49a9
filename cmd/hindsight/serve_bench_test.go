package main

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/proto"
)

// These benchmarks load a server in another process, over loopback, and read its
// costs from its own metrics. Each runs once, whatever -benchtime says.

type measuredServer struct {
	server
	metricsURL string
	stdin      io.Writer
}

func serveMeasured(b *testing.B) measuredServer {
	cmd := serveCommand(b.TempDir(), "--metrics-listen=127.0.0.1:0", "--max-connections-per-address=20000", "--max-rooms-per-address=10000")
	cmd.Env = append(cmd.Env, beTheCommand+"=collecting")
	stdin, err := cmd.StdinPipe()
	check(b, err)
	s := serving(b, cmd)
	return measuredServer{s, s.await(`serving metrics" url=(\S+)`), stdin}
}

func (s measuredServer) metric(name string) float64 {
	_, page := fetch(s.tb, http.DefaultClient, s.metricsURL)
	match := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(page)
	if match == nil {
		s.tb.Skipf("this system does not report %s", name)
	}
	value, err := strconv.ParseFloat(match[1], 64)
	check(s.tb, err)
	return value
}

func (s measuredServer) residentKiB() float64 {
	return s.metric("process_resident_memory_bytes") / 1024
}

func (s measuredServer) collect() {
	before := strings.Count(s.stdout.String(), "collected")
	fmt.Fprint(s.stdin, "!")
	eventually(s.tb, "the collection", func() bool { return strings.Count(s.stdout.String(), "collected") > before })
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
			eventually(b, "all to have left", func() bool { return s.metric("hindsight_connections") == 0 })
			s.collect()
			report("KiB/conn-left", idleCollected)
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkServerRelay reports the server's CPU time, user and system, for each
// 200-byte message that it relays between 100 pairs.
func BenchmarkServerRelay(b *testing.B) {
	const pairs, each = 100, 600
	packet := make([]byte, 200)
	for name, play := range map[string]func(send func(), received <-chan proto.Live, player int){
		// Every player sends 60 a second, out of step with the others, as in matches.
		"60Hz": func(send func(), _ <-chan proto.Live, player int) {
			const period = time.Second / 60
			time.Sleep(period * time.Duration(player) / (2 * pairs))
			ticker := time.NewTicker(period)
			defer ticker.Stop()
			for range each {
				<-ticker.C
				send()
			}
		},
		// Every player answers each message at once, so the server is never idle.
		"flat-out": func(send func(), received <-chan proto.Live, _ int) {
			for range each {
				send()
				<-received
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			s := serveMeasured(b)
			var players []visitor
			for range pairs {
				first := visit(b, s.url).asGuest()
				second := visit(b, s.url+"#"+first.join().Code).asGuest()
				second.join()
				players = append(players, first, second)
			}
			var arrived atomic.Int64
			var playing sync.WaitGroup
			cpu, began := s.metric("process_cpu_seconds_total"), time.Now()
			for i, v := range players {
				received := make(chan proto.Live, each)
				go func() {
					defer close(received)
					for m := range v.Receive() {
						if m.Relay != nil {
							arrived.Add(1)
							received <- m
						}
					}
				}()
				send := func() { v.Send(proto.Live{Relay: &proto.Relay{Peer: proto.ID(2 - i%2), Data: packet}}) }
				playing.Go(func() { play(send, received, i) })
			}
			const total = 2 * pairs * each
			eventually(b, "every message", func() bool { return arrived.Load() == total })
			b.ReportMetric(total/time.Since(began).Seconds(), "msg/s")
			b.ReportMetric((s.metric("process_cpu_seconds_total")-cpu)*1e6/total, "server-µs/msg")
			b.ReportMetric(0, "ns/op")
			playing.Wait()
		})
	}
}
