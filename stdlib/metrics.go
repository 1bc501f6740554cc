package stdlib

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/metricsapi"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxMetricsEach     = 32  // names that one resource may report
	maxMetricsPerHost  = 512 // series, each of which is a resource with a name
	maxMetricMagnitude = 1e100

	errMetricArguments = rt.Reason("invalid_metric_arguments")
	errMetricName      = rt.Reason("invalid_metric_name")
	errMetricValue     = rt.Reason("invalid_metric_value")
	errMetricConflict  = rt.Reason("metric_type_conflict")
	errMetricLimit     = rt.Reason("metric_limit")
	errMetricsDisabled = rt.Reason("metrics_disabled")
)

var (
	metricName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)
	// metricSuffix matches the endings that counters and histograms add. A name may not have one of them, so
	// that no two names can collide.
	metricSuffix = regexp.MustCompile(`_(total|bucket|sum|count|seconds)$`)
)

func defineMetrics(a API) {
	writing := a.Needing("metrics.write")
	writing.Define(recordingMetric(metricsapi.Counter), "Open77.metrics.increment")
	writing.Define(recordingMetric(metricsapi.Gauge), "Open77.metrics.gauge")
	writing.Define(recordingMetric(metricsapi.Histogram), "Open77.metrics.observe")
}

// recordingMetric returns the Lua function that records a value in a metric of one kind.
func recordingMetric(kind metricsapi.Kind) func(i *engine.Instance, nameArg, valueArg rt.Value) error {
	return func(i *engine.Instance, nameArg, valueArg rt.Value) error {
		name, value, err := metricArguments(kind, nameArg, valueArg)
		if err != nil {
			return err
		}
		m := engine.SharedFrom(i.Host, newGameplayMetrics)
		if m.registry == nil {
			return errMetricsDisabled
		}
		if err := m.admit(kind, i.Name(), name); err != nil {
			return err
		}

		i.Effect(func() {
			// Calls that were made while the resource loaded were each admitted alone, so this can still fail.
			if err := m.record(kind, i.Name(), name, value); err != nil {
				i.WarnOnce("metric "+name, "the metric %s was not recorded: %s", name, err)
			}
		})
		return nil
	}
}

// metricArguments checks the arguments of a call. A counter's value is 1 by default.
func metricArguments(kind metricsapi.Kind, nameArg, valueArg rt.Value) (name string, value float64, err error) {
	if kind == metricsapi.Counter && rt.IsNil(valueArg) {
		valueArg = rt.Int(1)
	}
	least := 0.0
	if kind == metricsapi.Gauge {
		least = -maxMetricMagnitude
	}

	name, isString := nameArg.Text()
	value, isNumber := rt.ToFloat(valueArg)
	inRange := value >= least && value <= maxMetricMagnitude // NaN is not.
	switch {
	case !isString || !isNumber:
		return "", 0, fmt.Errorf("%w: give a name and a number", errMetricArguments)
	case !metricName.MatchString(name) || metricSuffix.MatchString(name):
		return "", 0, fmt.Errorf("%w: it must match %s and not %s", errMetricName, metricName, metricSuffix)
	case !inRange:
		return "", 0, fmt.Errorf("%w: it must be from %g to %g", errMetricValue, least, maxMetricMagnitude)
	}
	return name, value, nil
}

// gameplayMetrics are the figures that a host's resources report. They last as long as the host.
type gameplayMetrics struct {
	registry metricsapi.Registry       // nil on a host that serves no metrics
	metrics  map[string]gameplayMetric // by name
	names    map[string][]string       // the names that each resource has reported
	series   int                       // how many names that is for all resources together
}

// gameplayMetric is the figures of one name, with a series for each resource that reports it.
type gameplayMetric struct {
	kind   metricsapi.Kind
	record metricsapi.Recorder
}

func newGameplayMetrics(h *engine.Host) *gameplayMetrics {
	m := &gameplayMetrics{
		registry: metricsapi.Of(h),
		metrics:  map[string]gameplayMetric{},
		names:    map[string][]string{},
	}
	h.Hooks.Stopped.Add(m.zeroGauges)
	return m
}

// zeroGauges keeps a stopped resource's gauges from showing their last values for ever.
func (m *gameplayMetrics) zeroGauges(stopped *engine.Instance) {
	for _, name := range m.names[stopped.Name()] {
		if metric := m.metrics[name]; metric.kind == metricsapi.Gauge {
			metric.record(stopped.Name(), 0)
		}
	}
}

// admit refuses a name that belongs to another kind of metric, or that would make one series too many.
func (m *gameplayMetrics) admit(kind metricsapi.Kind, resource, name string) error {
	if metric, exists := m.metrics[name]; exists && metric.kind != kind {
		return errMetricConflict
	}
	own := m.names[resource]
	isFull := len(own) >= maxMetricsEach || m.series >= maxMetricsPerHost
	if isFull && !slices.Contains(own, name) {
		return errMetricLimit
	}
	return nil
}

// record records a value. It makes the metric and the resource's series if they are new.
func (m *gameplayMetrics) record(kind metricsapi.Kind, resource, name string, value float64) error {
	if err := m.admit(kind, resource, name); err != nil {
		return err
	}
	if _, exists := m.metrics[name]; !exists {
		recorder, err := m.registry.Add(kind, name)
		if err != nil {
			return err
		}
		m.metrics[name] = gameplayMetric{kind: kind, record: recorder}
	}
	if own := m.names[resource]; !slices.Contains(own, name) {
		m.names[resource] = append(own, name)
		m.series++
	}
	m.metrics[name].record(resource, value)
	return nil
}
