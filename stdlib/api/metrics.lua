---@meta
-- # Metrics
-- These functions report figures to [`GET /metrics`](operating.md#metrics), labelled with this resource's name.
--
-- A metric's name has up to 64 characters out of `a-z`, `0-9` and `_`, and starts with a letter. It must not end in
-- `_total`, `_bucket`, `_sum`, `_count` or `_seconds`. A name must be the same kind of metric in all resources. Each
-- resource may use 32 names, and all resources together 512. A name stays in use until the server restarts. A value may
-- be at most 1e100.
--
-- A call fails with `invalid_metric_arguments`, `invalid_metric_name`, `invalid_metric_value`, `metric_type_conflict`
-- or `metric_limit`. Where nothing serves metrics, as in `readyroom test`, it fails with `metrics_disabled`.

Open77.metrics = {}

---Adds `amount` (default 1) to the counter `open77_gameplay_NAME_total`. The amount cannot be negative.
---@param name string
---@param amount? number
---@return boolean ok
---@return string? reason
function Open77.metrics.increment(name, amount) end

---Sets the gauge `open77_gameplay_NAME`. Stopping the resource sets the gauge to 0, but a reload does not.
---@param name string
---@param value number
---@return boolean ok
---@return string? reason
function Open77.metrics.gauge(name, value) end

---Adds a duration to the histogram `open77_gameplay_NAME_seconds`.
---@param name string
---@param seconds number
---@return boolean ok
---@return string? reason
function Open77.metrics.observe(name, seconds) end
