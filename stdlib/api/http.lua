---@meta
-- # HTTP

Open77.http = {}

---Sends a request to a host that the setting `http.allowedHosts` lists. It does not follow redirects. The method is
---`GET` (the default), `POST`, `PUT`, `PATCH`, `DELETE`, `HEAD` or `OPTIONS`, in any letter case. A table as the body
---is sent as JSON. A body may have up to 256 KiB, and there may be 64 headers.
---
---The call fails at once with `http_unavailable`, `invalid_url`, `host_not_allowed`, `invalid_method`, `invalid_body`,
---`body_too_large`, `invalid_headers`, `invalid_header`, `too_many_headers` or `too_many_requests` (16 at once). A
---request that was sent can fail later with `timeout`, `response_too_large` or `request_failed`. After any failure,
---including a missing permission, the callback gets the status 0 and the reason.
---@param url string
---@param callback? fun(status: integer, body: string?, headers: table<string, string>, reason: string?)
---@param method? string
---@param body? string|table
---@param headers? table<string, string|number|boolean>
---@return boolean ok
---@return string? reason
function Open77.http.request(url, callback, method, body, headers) end

---@class HttpRequest
---@field method string
---@field path string
---@field route string
---@field query table<string, string>
---@field headers table<string, string>
---@field body string
---@field remoteAddress string
---@field setDataHandler fun(take: fun(body: string))

---@class HttpResponse
---@field send fun(status: integer|string|table?, body?: string|table, headers?: table<string, string>)
---@field json fun(status: any, value?: any)
---@field text fun(status: integer|string, text?: string)
---@field writeHead fun(status: integer, headers?: table<string, string>)
---@field write fun(body: string)

---Serves the route `/RESOURCE/PREFIX`, and every path below it, at the address in the setting `httpHandlers.listen`.
---Anyone who can reach that port can call the handler. If several prefixes match, the longest wins. Returns the route,
---or fails with `http_handlers_unavailable`, `invalid_prefix` or `invalid_handler`.
---
---A request's `path` is what follows `/RESOURCE`, and you can look up its headers in any letter case. The handler ends
---the response with `send`, `json` or `text`, and a second such call fails with `already_sent`. The status may be left
---out, and a table is sent as JSON. A response may have up to 4 MiB.
---
---The host itself answers 413 if the request's body is over 256 KiB, 500 if the handler raises an error, and 504 if the
---handler does not answer in time. It answers 503 if the resource stops, or if 64 requests are already open.
---@param prefix string
---@param handler fun(request: HttpRequest, response: HttpResponse)
---@return string? route
---@return string? reason
function Open77.http.listen(prefix, handler) end

---Stops serving a prefix. Also fails with `route_not_found`.
---@param prefix string
---@return boolean ok
---@return string? reason
function Open77.http.unlisten(prefix) end

---Returns this resource's routes, the longest first.
---@return string[]
function Open77.http.routes() end

---Calls `listen` for the prefix `/`. If `handler` is nil, it calls `unlisten` instead.
---@param handler? fun(request: HttpRequest, response: HttpResponse)
---@return string|true|nil route
---@return string? reason
function SetHttpHandler(handler) end
