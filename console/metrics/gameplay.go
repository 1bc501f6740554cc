package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/readyroom/readyroom/internal/metricsapi"
)

const (
	gameplayPrefix = "open77_gameplay_"
	gameplayHelp   = "A figure that resources report."
)

// gameplayRegistry keeps the figures of Open77.metrics in Prometheus.
type gameplayRegistry struct{ prometheus.Registerer }

// Add implements metricsapi.Registry.
func (r gameplayRegistry) Add(kind metricsapi.Kind, name string) (metricsapi.Recorder, error) {
	name = gameplayPrefix + name
	labels := []string{resourceLabel}
	switch kind {
	case metricsapi.Counter:
		counters := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name + "_total", Help: gameplayHelp}, labels)
		record := func(resource string, value float64) { counters.WithLabelValues(resource).Add(value) }
		return record, r.Register(counters)

	case metricsapi.Gauge:
		gauges := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: gameplayHelp}, labels)
		record := func(resource string, value float64) { gauges.WithLabelValues(resource).Set(value) }
		return record, r.Register(gauges)

	default:
		histograms := prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    name + "_seconds",
			Help:    gameplayHelp,
			Buckets: []float64{.001, .01, .1, .5, 1, 5, 15, 60, 300, 1800},
		}, labels)
		record := func(resource string, value float64) { histograms.WithLabelValues(resource).Observe(value) }
		return record, r.Register(histograms)
	}
}
