---@meta
-- # Metrics
-- Figures for [`GET /metrics`](operating.md#metrics), labelled with this resource. A name is up to 64 of `a-z`, `0-9` and
-- `_`, starts with a letter, and does not end in `_total`, `_bucket`, `_sum`, `_count` or `_seconds`. It keeps one kind in
-- all resources. Until the server restarts, a resource may have 32 names and all together 512. A value is at most 1e100.
-- A call fails with `invalid_metric_arguments`, `invalid_metric_name`, `invalid_metric_value`, `metric_type_conflict`,
-- `metric_limit` or, where nothing serves metrics, as in `readyroom test`, `metrics_disabled`.

Open77.metrics = {}

---Adds an amount, by default 1 and never below 0, to the counter `open77_gameplay_NAME_total`.
---@param name string
---@param amount? number
---@return boolean ok
---@return string? reason
function Open77.metrics.increment(name, amount) end

---Sets the gauge `open77_gameplay_NAME`. A stop of the resource sets it to 0, and a reload does not.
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
