// Package metrics is a host's figures in Prometheus's format.
package metrics

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/ready"
)

const loopTimeout = 2 * time.Second

// Handler is that of GET /metrics. Call it before the host starts.
func Handler(h *engine.Host, feeds ...*controller.Feed) http.Handler {
	byResource := []string{"resource"}
	durations := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "readyroom_hold_duration_seconds", Help: "How long the holds that have ended lasted.",
		Buckets: []float64{.001, .01, .1, .5, 1, 5, 15, 30, 60, 300, 600},
	}, byResource)
	timeouts := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "readyroom_hold_timeouts_total", Help: "Holds that passed their deadline."}, byResource)
	h.Hooks.HoldEnded.Add(func(hold engine.EndedHold) {
		durations.WithLabelValues(hold.Resource).Observe((hold.Until - hold.Since).Seconds())
		if expired := timeouts.WithLabelValues(hold.Resource); hold.Ending == ready.Expired {
			expired.Inc()
		}
	})
	delays := prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "readyroom_loop_delay_seconds", Help: "How late the loop ran its timers, and each scrape.",
		Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, 1, 5},
	})
	h.Loop.Late = func(delay time.Duration) { delays.Observe(delay.Seconds()) }
	log := controller.Of(h).Log

	registry := prometheus.NewRegistry()
	registry.MustRegister(durations, timeouts, delays, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		collector(func(s *samples) {
			next, _ := log.Next()
			s.counter("events_total", "Events in the controller's log.", float64(next))
			for _, feed := range feeds {
				s.gauge("event_backlog", "Events that a receiver has not acknowledged.", float64(feed.Backlog()), "feed", feed.Name)
			}
			s.gauge("store_failing", "1 while the disk refuses writes.", oneIf(h.Store.Err() != nil))
			ctx, cancel := context.WithTimeout(context.Background(), loopTimeout)
			defer cancel()
			asked, fromLoop := time.Now(), new(samples)
			err := h.Do(ctx, func() {
				delays.Observe(time.Since(asked).Seconds())
				fromLoop.ofHost(h)
			})
			s.gauge("loop_up", "1 if the loop answered this scrape in time.", oneIf(err == nil))
			if err == nil {
				*s = append(*s, *fromLoop...)
			}
		}))
	*engine.Shared[prometheus.Registerer](h) = registry // Open77.metrics adds the resources' own figures to it.
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (s *samples) ofHost(h *engine.Host) {
	holds, held, bots := map[string]float64{}, 0.0, 0.0
	for p := range h.Players() {
		held, bots = held+oneIf(!p.Gate.IsOpen()), bots+oneIf(p.Bot)
		for _, hold := range p.Gate.Holds {
			holds[hold.Resource]++
		}
	}
	s.gauge("players", "Humans who are connected.", float64(h.Humans()))
	s.gauge("players_held", "Humans whose gate is shut.", held)
	s.gauge("bots", "Bots.", bots)
	s.gauge("store_backlog_bytes", "Data that is not on disk yet.", float64(h.Store.Backlog()))
	for _, r := range h.Resources() {
		s.gauge("holds", "Holds that stand.", holds[r.Name], "resource", r.Name)
		s.gauge("resource_running", "1 for a resource that is running.", oneIf(r.Instance != nil), "resource", r.Name)
		s.gauge("resource_memory_bytes", "What a resource's VM holds.", float64(r.Memory()), "resource", r.Name)
		s.gauge("resource_tasks", "Tasks that are queued or waiting.", float64(r.Tasks()), "resource", r.Name)
		s.counter("resource_cpu_seconds_total", "Time spent in a resource's Lua.", r.CPU.Seconds(), "resource", r.Name)
		s.counter("resource_errors_total", "Uncaught Lua errors.", float64(r.Errors), "resource", r.Name)
	}
}

// samples are the figures of one scrape. Each may have one label, as a name and a value.
type samples []prometheus.Metric

func (s *samples) add(kind prometheus.ValueType, name, help string, value float64, label []string) {
	half := len(label) / 2
	if metric, err := prometheus.NewConstMetric(prometheus.NewDesc("readyroom_"+name, help, label[:half], nil), kind, value, label[half:]...); err == nil {
		*s = append(*s, metric)
	}
}

func (s *samples) gauge(name, help string, value float64, label ...string) {
	s.add(prometheus.GaugeValue, name, help, value, label)
}

func (s *samples) counter(name, help string, value float64, label ...string) {
	s.add(prometheus.CounterValue, name, help, value, label)
}

// collector is a prometheus.Collector whose figures are not known ahead.
type collector func(*samples)

func (collector) Describe(chan<- *prometheus.Desc) {}

func (gather collector) Collect(out chan<- prometheus.Metric) {
	var all samples
	gather(&all)
	for _, metric := range all {
		out <- metric
	}
}
