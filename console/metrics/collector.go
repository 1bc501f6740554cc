package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
)

// loopTimeout is how long a scrape waits for the loop. After that it leaves out the figures that need the loop.
const loopTimeout = 2 * time.Second

// hostCollector reads a host's current figures at each scrape.
type hostCollector struct {
	host   *engine.Host
	events *controller.Log
	feeds  []Feed
	delays prometheus.Observer
}

// Describe implements prometheus.Collector. It describes nothing, since the figures vary from scrape to scrape.
func (*hostCollector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c *hostCollector) Collect(out chan<- prometheus.Metric) {
	var all samples
	eventCount, _ := c.events.Next()
	all.counter("events_total", "Events in the controller's log.", float64(eventCount), nil)
	for _, feed := range c.feeds {
		labels := prometheus.Labels{"feed": feed.Name}
		all.gauge("event_backlog", "Events that a receiver has not acknowledged.", float64(feed.Backlog()), labels)
	}
	all.gauge("store_failing", "1 while the disk refuses writes.", oneIf(c.host.Store.Err() != nil), nil)

	fromLoop, answered := c.askLoop()
	all.gauge("loop_up", "1 if the loop answered this scrape in time.", oneIf(answered), nil)
	for _, metric := range append(all, fromLoop...) {
		out <- metric
	}
}

// askLoop returns the figures that only the loop can read, and reports whether it answered in time.
func (c *hostCollector) askLoop() (figures samples, answered bool) {
	ctx, cancel := context.WithTimeout(context.Background(), loopTimeout)
	defer cancel()

	asked := time.Now()
	var read samples // A job that is too late may still write to it.
	err := c.host.Do(ctx, func() {
		c.delays.Observe(time.Since(asked).Seconds())
		read = samplesOf(c.host)
	})
	if err != nil {
		return nil, false
	}
	return read, true
}

// samplesOf returns the figures of a host's players and resources. It runs on the loop.
func samplesOf(h *engine.Host) (s samples) {
	var held, bots float64
	holds := map[string]float64{} // by resource
	for p := range h.Players() {
		held += oneIf(!p.Gate.IsOpen())
		bots += oneIf(p.Bot)
		for _, hold := range p.Gate.Holds {
			holds[hold.Resource]++
		}
	}
	s.gauge("players", "Humans who are connected.", float64(h.Humans()), nil)
	s.gauge("players_held", "Humans whose gate is shut.", held, nil)
	s.gauge("bots", "Bots.", bots, nil)
	s.gauge("store_backlog_bytes", "Data that is not on disk yet.", float64(h.Store.Backlog()), nil)

	for _, r := range h.Resources() {
		labels := prometheus.Labels{resourceLabel: r.Name}
		s.gauge("holds", "Holds that stand.", holds[r.Name], labels)
		s.gauge("resource_running", "1 for a resource that is running.", oneIf(r.Instance != nil), labels)
		s.gauge("resource_memory_bytes", "What a resource's VM holds.", float64(r.Memory()), labels)
		s.gauge("resource_tasks", "Tasks that are queued or waiting.", float64(r.Tasks()), labels)
		s.counter("resource_cpu_seconds_total", "Time spent in a resource's Lua.", r.CPU.Seconds(), labels)
		s.counter("resource_errors_total", "Uncaught Lua errors.", float64(r.Errors), labels)
	}
	return s
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// samples are the figures of one scrape.
type samples []prometheus.Metric

// add appends a figure. It leaves out one whose label Prometheus refuses, such as a name that is not UTF-8.
func (s *samples) add(kind prometheus.ValueType, name, help string, value float64, labels prometheus.Labels) {
	description := prometheus.NewDesc("readyroom_"+name, help, nil, labels)
	if metric, err := prometheus.NewConstMetric(description, kind, value); err == nil {
		*s = append(*s, metric)
	}
}

func (s *samples) gauge(name, help string, value float64, labels prometheus.Labels) {
	s.add(prometheus.GaugeValue, name, help, value, labels)
}

func (s *samples) counter(name, help string, value float64, labels prometheus.Labels) {
	s.add(prometheus.CounterValue, name, help, value, labels)
}
