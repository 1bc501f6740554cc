// Package metrics serves a host's figures in Prometheus's format. Call [Handler] before the host starts, and
// put it behind a token:
//
//	routes.Handle("GET /metrics", auth.New(token).Protect(metrics.Handler(h).ServeHTTP))
//
// The figures cover players, holds, each resource's CPU time, memory and errors, the loop's delay, and the Go
// process. They also include what resources report with Open77.metrics. On a host without a Handler those
// functions fail with metrics_disabled, and a program that does not import this package does not link Prometheus.
package metrics

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/internal/controller"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/metricsapi"
	"github.com/readyroom/readyroom/internal/ready"
)

// resourceLabel is the label of every figure that is about one resource.
const resourceLabel = "resource"

// Feed is something that delivers the controller's events to a receiver, such as a webhook.
type Feed struct {
	// Name is the label of the feed's figure.
	Name string
	// Backlog returns how many events the receiver has not acknowledged. Each scrape calls it, off the loop.
	Backlog func() uint64
}

// Handler returns the handler of GET /metrics, and turns Open77.metrics on. Call it once for a host, before
// the host starts.
func Handler(h *host.Host, feeds ...Feed) http.Handler {
	e := engine.Behind(h)
	registry := prometheus.NewRegistry()
	measureHolds(e, registry)
	delays := measureLoop(e, registry)
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		&hostCollector{host: e, events: controller.Of(e).Log, feeds: feeds, delays: delays},
	)
	metricsapi.Provide(e, gameplayRegistry{registry})
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// measureHolds records each hold on a joining player when it ends.
func measureHolds(h *engine.Host, registry prometheus.Registerer) {
	byResource := []string{resourceLabel}
	durations := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "readyroom_hold_duration_seconds",
		Help:    "How long the holds that have ended lasted.",
		Buckets: []float64{.001, .01, .1, .5, 1, 5, 15, 30, 60, 300, 600},
	}, byResource)
	timeouts := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "readyroom_hold_timeouts_total",
		Help: "Holds that passed their deadline.",
	}, byResource)
	registry.MustRegister(durations, timeouts)

	h.Hooks.HoldEnded.Add(func(hold engine.EndedHold) {
		durations.WithLabelValues(hold.Resource).Observe((hold.Until - hold.Since).Seconds())
		// Asking for the counter makes it exist, so that a resource without timeouts shows a 0.
		expired := timeouts.WithLabelValues(hold.Resource)
		if hold.Ending == ready.Expired {
			expired.Inc()
		}
	})
}

// measureLoop records how late the loop's timers are, and returns the histogram so that scrapes can add to it.
func measureLoop(h *engine.Host, registry prometheus.Registerer) prometheus.Observer {
	delays := prometheus.NewHistogram(prometheus.HistogramOpts{
		Name:    "readyroom_loop_delay_seconds",
		Help:    "How late the loop ran its timers, and each scrape.",
		Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, 1, 5},
	})
	registry.MustRegister(delays)
	h.Loop.Late = func(delay time.Duration) { delays.Observe(delay.Seconds()) }
	return delays
}
