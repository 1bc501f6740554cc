package stdlib

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	metricPrefix       = "open77_gameplay_"
	maxMetricsEach     = 32  // names of one resource
	maxMetricsPerHost  = 512 // pairs of a resource and a name
	maxMetricMagnitude = 1e100

	errMetricName  = rt.Reason("invalid_metric_name")
	errMetricValue = rt.Reason("invalid_metric_value")
)

var (
	metricName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)
	// metricSuffix matches the endings that counters and histograms add, so that no two names can collide.
	metricSuffix = regexp.MustCompile(`_(total|bucket|sum|count|seconds)$`)
)

type metricKind int

const (
	counterMetric metricKind = iota
	gaugeMetric
	histogramMetric
)

func defineMetrics(a API) {
	g := a.Needing("metrics.write")
	g.Define(counterMetric.record, "Open77.metrics.increment")
	g.Define(gaugeMetric.record, "Open77.metrics.gauge")
	g.Define(histogramMetric.record, "Open77.metrics.observe")
}

// gameplayMetrics are the figures that resources report. They last as long as the host.
type gameplayMetrics struct {
	registry prometheus.Registerer // It is nil on a host that serves no metrics.
	families map[string]*metricFamily
	names    map[string][]string // by resource
	series   int
}

// metricFamily is the figures of one name, with a series for each resource that reports it.
type metricFamily struct {
	kind      metricKind
	collector prometheus.Collector
	record    func(resource string, value float64)
}

func newGameplayMetrics(h *engine.Host) *gameplayMetrics {
	m := &gameplayMetrics{registry: *engine.Shared[prometheus.Registerer](h)}
	h.Hooks.Stopped.Add(m.zeroGauges)
	return m
}

func (m *gameplayMetrics) zeroGauges(stopped *engine.Instance) {
	for _, name := range m.names[stopped.Name()] {
		if family := m.families[name]; family.kind == gaugeMetric {
			family.record(stopped.Name(), 0)
		}
	}
}

func newMetricFamily(kind metricKind, name string) *metricFamily {
	const help = "A figure that resources report."
	labels := []string{"resource"}
	name = metricPrefix + name
	switch kind {
	case counterMetric:
		all := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name + "_total", Help: help}, labels)
		return &metricFamily{kind, all, func(resource string, v float64) { all.WithLabelValues(resource).Add(v) }}
	case gaugeMetric:
		all := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
		return &metricFamily{kind, all, func(resource string, v float64) { all.WithLabelValues(resource).Set(v) }}
	default:
		all := prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: name + "_seconds", Help: help,
			Buckets: []float64{.001, .01, .1, .5, 1, 5, 15, 60, 300, 1800},
		}, labels)
		return &metricFamily{kind, all, func(resource string, v float64) { all.WithLabelValues(resource).Observe(v) }}
	}
}

// read checks the arguments of a call for this kind of metric.
func (kind metricKind) read(nameArg, valueArg rt.Value) (string, float64, error) {
	if kind == counterMetric && rt.IsNil(valueArg) {
		valueArg = rt.Int(1)
	}
	least := 0.0
	if kind == gaugeMetric {
		least = -maxMetricMagnitude
	}
	name, isString := nameArg.Text()
	value, isNumber := rt.ToFloat(valueArg)
	switch {
	case !isString || !isNumber:
		return "", 0, fmt.Errorf("%w: give a name and a number", rt.Reason("invalid_metric_arguments"))
	case !metricName.MatchString(name) || metricSuffix.MatchString(name):
		return "", 0, fmt.Errorf("%w: it must match %s and not %s", errMetricName, metricName, metricSuffix)
	case !(value >= least && value <= maxMetricMagnitude):
		return "", 0, fmt.Errorf("%w: it must be from %g to %g", errMetricValue, least, maxMetricMagnitude)
	}
	return name, value, nil
}

func (kind metricKind) record(i *engine.Instance, nameArg, valueArg rt.Value) error {
	name, value, err := kind.read(nameArg, valueArg)
	if err != nil {
		return err
	}
	m := engine.SharedFrom(i.Host, newGameplayMetrics)
	if m.registry == nil {
		return rt.Reason("metrics_disabled")
	}
	if err := m.admit(kind, i.Name(), name); err != nil {
		return err
	}
	i.Effect(func() {
		// Calls made while the resource loaded were admitted without regard to one another.
		if err := m.add(kind, i.Name(), name, value); err != nil {
			i.WarnOnce("metric "+name, "the metric %s was not recorded: %s", name, err)
		}
	})
	return nil
}

// admit refuses a figure that has the name of another kind, or that would be one series too many.
func (m *gameplayMetrics) admit(kind metricKind, resource, name string) error {
	if family := m.families[name]; family != nil && family.kind != kind {
		return rt.Reason("metric_type_conflict")
	}
	own := m.names[resource]
	if !slices.Contains(own, name) && (len(own) >= maxMetricsEach || m.series >= maxMetricsPerHost) {
		return rt.Reason("metric_limit")
	}
	return nil
}

func (m *gameplayMetrics) add(kind metricKind, resource, name string, value float64) error {
	if err := m.admit(kind, resource, name); err != nil {
		return err
	}
	if m.families[name] == nil {
		family := newMetricFamily(kind, name)
		if err := m.registry.Register(family.collector); err != nil {
			return err
		}
		put(&m.families, name, family)
	}
	if own := m.names[resource]; !slices.Contains(own, name) {
		put(&m.names, resource, append(own, name))
		m.series++
	}
	m.families[name].record(resource, value)
	return nil
}
