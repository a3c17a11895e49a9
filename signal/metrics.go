package signal

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics has a registry of its own, so that servers can share a process.
type metrics struct {
	registry      *prometheus.Registry
	relayed, shed prometheus.Counter
	refusals      *prometheus.CounterVec
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	gauge := func(name, help string, read func() int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Namespace: "hindsight", Name: name, Help: help},
			func() float64 { return float64(read()) })
	}
	counter := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Namespace: "hindsight", Name: name, Help: help}
	}
	gauge("connections", "Open sockets.", s.meters.connections.Held)
	gauge("rooms", "Rooms, empty ones included.", s.meters.rooms.Held)
	gauge("snapshot_bytes", "Memory that saved games take.", s.meters.snapshots.Held)
	factory.NewCounterFunc(counter("database_statements_total", "Statements sent to the database."),
		func() float64 { return float64(s.store.Statements()) })
	if turn := s.ice.builtIn; turn != nil {
		gauge("turn_allocations", "Relay ports in use.", turn.Allocations)
		factory.NewCounterFunc(counter("turn_bytes_total", "Bytes through relay ports, in and out."),
			func() float64 { return float64(turn.RelayedBytes()) })
	}
	return &metrics{
		registry: registry,
		relayed:  factory.NewCounter(counter("relay_bytes_total", "Bytes relayed over WebSockets.")),
		shed:     factory.NewCounter(counter("shed_messages_total", "Messages dropped for a limit or a slow reader.")),
		refusals: factory.NewCounterVec(counter("refusals_total", "Refusals, by their code."), []string{"code"}),
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
