package monitor

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics has a registry of its own, so that servers can share a process.
type metrics struct {
	Registry      *prometheus.Registry
	Relayed, Shed prometheus.Counter
	refusals      *prometheus.CounterVec
}

func counter(name, help string) prometheus.CounterOpts {
	return prometheus.CounterOpts{Namespace: "hindsight", Name: name, Help: help}
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	return &metrics{
		Registry: registry,
		Relayed:  factory.NewCounter(counter("relay_bytes_total", "Bytes relayed over WebSockets.")),
		Shed:     factory.NewCounter(counter("shed_messages_total", "Messages dropped for a limit or a slow reader.")),
		refusals: factory.NewCounterVec(counter("refusals_total", "Refusals, by their code."), []string{"code"}),
	}
}

// Gauge adds a figure that goes up and down.
func (m *metrics) Gauge(name, help string, read func() int) {
	promauto.With(m.Registry).NewGaugeFunc(prometheus.GaugeOpts(counter(name, help)), func() float64 { return float64(read()) })
}

// Counter adds one that only grows.
func (m *metrics) Counter(name, help string, read func() int) {
	promauto.With(m.Registry).NewCounterFunc(counter(name, help), func() float64 { return float64(read()) })
}

// Metrics returns a handler for Prometheus.
func (m *metrics) Metrics() http.Handler {
	return promhttp.HandlerFor(m.Registry, promhttp.HandlerOpts{})
}
