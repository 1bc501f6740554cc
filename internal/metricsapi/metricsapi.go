// Package metricsapi stands between Open77.metrics, which stdlib defines, and the Prometheus registry of the
// package console/metrics. Neither imports the other, so a program that serves no metrics does not link Prometheus.
package metricsapi

import "github.com/readyroom/readyroom/internal/engine"

// Kind says what recording a value does to a metric.
type Kind int

// These are the kinds of metric.
const (
	Counter   Kind = iota // adds the value
	Gauge                 // is set to the value
	Histogram             // counts the value, which is in seconds
)

// Recorder records a value in one resource's series of a metric.
type Recorder func(resource string, value float64)

// Registry publishes the metrics that resources report. The loop calls it.
type Registry interface {
	// Add makes a new metric. The caller has checked the name, and adds each name only once.
	Add(kind Kind, name string) (Recorder, error)
}

// Provide gives a host its registry. Call it before the host starts.
func Provide(h *engine.Host, registry Registry) { *engine.Shared[Registry](h) = registry }

// Of returns the registry of a host, or nil if the host serves no metrics.
func Of(h *engine.Host) Registry { return *engine.Shared[Registry](h) }
