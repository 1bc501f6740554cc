---@meta
-- # HTTP

Open77.http = {}

---Asks a host in `http.allowedHosts`, and follows no redirect. Bodies are at most 256 KiB. It fails with `http_unavailable`, `invalid_url`,
---`host_not_allowed`, `request_too_large` or, at 16 at once, `too_many_requests`, and later with `timeout`, `response_too_large` or `request_failed`.
---Either way the callback gets status 0 and the reason.
---@param url string
---@param callback? fun(status: integer, body: string?, headers: table<string, string>, reason: string?)
---@param method? string
---@param body? string
---@param headers? table<string, string>
---@return boolean ok
---@return string? reason
function Open77.http.request(url, callback, method, body, headers) end

---@alias HttpRequest { method: string, path: string, body: string, address: string, headers: table<string, string>, query: table<string, string>, setDataHandler: fun(take: fun(body: string)) }

---@alias HttpResponse { writeHead: fun(status: integer, headers?: table<string, string>), write: fun(body: string), send: fun(status: integer|string|table?, body?: string|table, headers?: table<string, string>) }

---Answers `/RESOURCE/PREFIX` and below at `httpHandlers.listen`, for anyone who can reach that port. `send` ends the response, of up to 4 MiB; its
---status may be left out, and a table goes as JSON. An error gives 500, no answer in time 504, and a stop or 64 open requests 503. Fails with
---`http_handlers_unavailable`.
---@param prefix string
---@param handler fun(request: HttpRequest, response: HttpResponse)
---@return boolean ok
---@return string? reason
function Open77.http.listen(prefix, handler) end

---The same for all of the resource's paths.
---@param handler fun(request: HttpRequest, response: HttpResponse)
---@return boolean ok
---@return string? reason
function SetHttpHandler(handler) end
