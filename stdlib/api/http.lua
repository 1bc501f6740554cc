---@meta
-- # HTTP

Open77.http = {}

---Asks a host in `http.allowedHosts`, and follows no redirect. A table as the body is sent as JSON. The method is `GET`, which is the default,
---`POST`, `PUT`, `PATCH`, `DELETE`, `HEAD` or `OPTIONS`, in any letter case. Bodies are at most 256 KiB, and there may be 64 headers. It fails with
---`http_unavailable`, `invalid_url`, `host_not_allowed`, `invalid_method`, `invalid_body`, `body_too_large`, `invalid_headers`, `invalid_header`,
---`too_many_headers` or, at 16 at once, `too_many_requests`, and later with `timeout`, `response_too_large` or `request_failed`. Either way, and also
---without the permission, the callback gets status 0 and the reason.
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

---Answers `/RESOURCE/PREFIX` and below at `httpHandlers.listen`, for anyone who can reach that port, and gives that route. The longest prefix wins.
---A request's `path` is what follows `/RESOURCE`, and its headers are found in any letter case. `send`, `json` or `text` ends the response, of up to
---4 MiB, and a second one fails with `already_sent`. The status may be left out, and a table goes as JSON. A body over 256 KiB gives 413, an error
---500, no answer in time 504, and a stop or 64 open requests 503. Fails with `http_handlers_unavailable`, `invalid_prefix` or `invalid_handler`.
---@param prefix string
---@param handler fun(request: HttpRequest, response: HttpResponse)
---@return string? route
---@return string? reason
function Open77.http.listen(prefix, handler) end

---Stops answering a prefix. Also fails with `route_not_found`.
---@param prefix string
---@return boolean ok
---@return string? reason
function Open77.http.unlisten(prefix) end

---This resource's routes, the longest first.
---@return string[]
function Open77.http.routes() end

---`listen` for the prefix `/`, or with nil `unlisten`.
---@param handler? fun(request: HttpRequest, response: HttpResponse)
---@return string|true|nil route
---@return string? reason
function SetHttpHandler(handler) end
