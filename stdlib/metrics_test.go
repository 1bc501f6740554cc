package stdlib_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/readyroom/readyroom/console/metrics"
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// gameplaySeries matches the lines of a scrape that resources have reported, without those of buckets.
var gameplaySeries = regexp.MustCompile(`(?m)^open77_gameplay_\w+\{resource="\w+"\} .*`)

// measured starts a host that serves metrics. The function scrape returns the series that resources have reported.
func measured(t *testing.T, scripts files) (h *enginetest.Host, scrape func() []string) {
	var handler http.Handler
	withMetrics := setup
	withMetrics.Prepare = func(h *host.Host) { handler = metrics.Handler(h) }

	scrape = func() []string {
		page := httptest.NewRecorder()
		handler.ServeHTTP(page, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
		return gameplaySeries.FindAllString(page.Body.String(), -1)
	}
	return withMetrics.Start(t, scripts), scrape
}

func TestMetricsOutliveAResourceButItsGaugesDoNot(t *testing.T) {
	const script = `
		Open77.metrics.increment("sales")
		Open77.metrics.increment("sales", 2)
		Open77.metrics.gauge("debt", -4)
		Open77.metrics.observe("wait", 0.5)`
	h, scrape := measured(t, files{"a": script, "b": `Open77.metrics.gauge("debt", 7)`})
	h.Save(files{"a": script + ` error("broken")`})
	hosttest.ExpectLines(t, scrape(),
		`open77_gameplay_debt{resource="a"} -4`,
		`open77_gameplay_debt{resource="b"} 7`,
		`open77_gameplay_sales_total{resource="a"} 3`,
		`open77_gameplay_wait_seconds_sum{resource="a"} 0.5`,
		`open77_gameplay_wait_seconds_count{resource="a"} 1`)

	h.Stop("a")
	hosttest.ExpectLines(t, scrape(),
		`...debt{resource="a"} 0`,
		`...debt{resource="b"} 7`,
		`...sales_total{resource="a"} 3`,
		`...wait_seconds_sum{resource="a"} 0.5`,
		`...wait_seconds_count{resource="a"} 1`)
}

func TestMetricsThatAreRefused(t *testing.T) {
	for code, want := range map[string]string{
		`gauge("x")`:              "invalid_metric_arguments",
		`increment(1)`:            "invalid_metric_arguments",
		`increment("Sales")`:      "invalid_metric_name",
		`gauge("x_total", 1)`:     "invalid_metric_name",
		`gauge(("x"):rep(65), 1)`: "invalid_metric_name",
		`increment("x", -1)`:      "invalid_metric_value",
		`observe("x", 0 / 0)`:     "invalid_metric_value",
		`gauge("x", -1e101)`:      "invalid_metric_value",
		`gauge("n1", 1)`:          "metric_type_conflict",
		`increment("one_more")`:   "metric_limit",
	} {
		h, _ := measured(t, files{"a": `
			CreateThread(function()
				for n = 1, 32 do
					assert(Open77.metrics.increment("n" .. n))
				end
				print(Open77.metrics.increment("n32"), Open77.metrics.` + code + `)
			end)`})
		h.Expect("a: true false " + want)
	}
	h, _ := play(t, `print(Open77.metrics.increment("x"))`)
	h.Expect("a: false metrics_disabled")
}

func TestTheLimitsOfMetricsHoldWhileLoadingAndAcrossResources(t *testing.T) {
	scripts := files{"z": `print(Open77.metrics.increment("n1"))`}
	for n := range 16 {
		scripts[fmt.Sprintf("r%02d", n)] = `for n = 1, 32 do Open77.metrics.increment("n" .. n) end`
	}
	scripts["r00"] += ` Open77.metrics.increment("n33")`
	h, scrape := measured(t, scripts)
	h.Expect("WRN r00: the metric n33 was not recorded: metric_limit", "z: false metric_limit")
	if series := len(scrape()); series != 512 {
		t.Errorf("there are %d series", series)
	}
}
