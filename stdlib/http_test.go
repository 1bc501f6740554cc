package stdlib_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/fetch"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/routes"
	"github.com/readyroom/readyroom/internal/web"
)

// asking runs Lua that has ask(path, ...), which prints the answer of a server of the test's own.
func asking(t *testing.T, code string, settings ...string) (h *enginetest.Host, seen chan string) {
	seen = make(chan string, 100)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		seen <- r.URL.Path
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/secret", http.StatusFound)
		case "/big":
			_, _ = w.Write(make([]byte, web.MaxBodyBytes+1))
		case "/slow":
			<-r.Context().Done()
		case "/type":
			fmt.Fprintf(w, "%s %s", r.Header.Get("Content-Type"), body)
		case "/broken":
			panic(http.ErrAbortHandler)
		default:
			w.Header().Set("X-Answer", r.Header.Get("X-Question"))
			fmt.Fprintf(w, "%s %s", r.Method, body)
		}
	}))
	t.Cleanup(web.Close)
	s := setup
	s.Prepare = func(h *host.Host) {
		client := fetch.Open(h)
		t.Cleanup(func() { _ = client.Close() })
	}
	return s.Start(t, files{"a": fmt.Sprintf(`local function ask(path, ...)
		return PerformHttpRequest(%q .. path, function(status, body, headers, reason)
			print(status, body, headers["x-answer"], reason)
		end, ...)
	end
	`, web.URL) + code,
	}, settings...), seen
}

func TestRequests(t *testing.T) {
	for code, want := range map[string]string{
		`ask("/", "post", "hi", {["X-Question"] = 42})`:        "200 POST hi 42 nil",
		`ask("/moved", "POST")`:                                "302  nil nil",
		`ask("/big")`:                                          "0 nil nil response_too_large",
		`ask("/broken")`:                                       "0 nil nil request_failed",
		`ask("/type", "POST", {content = "é"})`:                `200 application/json {"content":"é"} nil nil`,
		`ask("/type", "PUT", {1}, {["content-type"] = "a/b"})`: "200 a/b [1] nil nil",
		`ask("/", nil, nil, {["X-Question"] = true})`:          "200 GET  true nil",
		`ask("/", "PUT", ("x"):rep(262145))`:                   "0 nil nil body_too_large",
	} {
		h, _ := asking(t, code, "http.allowedHosts=127.0.0.1")
		h.Await("a: " + want)
	}
	h, _ := asking(t,
		`for _ = 1, 16 do assert(ask("/slow")) end print(ask("/slow"))`,
		"http.allowedHosts=127.0.0.1",
		"http.timeoutSeconds=0.05",
	)
	refused := []string{"a: false too_many_requests", "a: 0 nil nil too_many_requests"}
	timedOut := slices.Repeat([]string{"a: 0 nil nil timeout"}, 16)
	h.Await(slices.Concat(refused, timedOut)...)
}

func TestARefusedRequestIsNotSentAndStillCallsBack(t *testing.T) {
	for arguments, reason := range map[string]string{
		`"FETCH"`:                              "invalid_method",
		`"POST", {print}`:                      "invalid_body",
		`"POST", true`:                         "invalid_body",
		`"POST", {("x"):rep(262144)}`:          "body_too_large",
		`"GET", "", "A: b"`:                    "invalid_headers",
		`"GET", "", {A = "secret\r\nB: y"}`:    "invalid_header",
		`"GET", "", {["A b"] = "secret"}`:      "invalid_header",
		`"GET", "", {"Authorization: secret"}`: "invalid_header",
		`"GET", "", many`:                      "too_many_headers",
	} {
		h, seen := asking(t,
			`local many = {} for n = 1, 65 do many["h" .. n] = n end print(ask("/", `+arguments+`))`,
			"http.allowedHosts=127.0.0.1",
		)
		said := h.Said()
		hosttest.ExpectLines(t, said[len(said)-2:], "a: false "+reason, "a: 0 nil nil "+reason)
		if len(seen) > 0 || strings.Contains(strings.Join(said, ""), "secret") {
			t.Errorf("%s: %d requests were sent, and the log has %q", arguments, len(seen), said)
		}
	}
	setup.Start(t, files{
		"a/open77.lua": `server_script "main.lua"`,
		"a/main.lua": `
			print(PerformHttpRequest("http://127.0.0.1/", function(status, _, _, reason) print(status, reason) end))`,
	}).Expect(
		`WRN a: ...permission "http.request"`,
		"a: false permission_denied:http.request",
		"a: 0 permission_denied:http.request",
	)
}

func TestOnlyAllowedHostsAreAsked(t *testing.T) {
	for allowed, want := range map[string][]string{
		"127.0.0.1:1,localhost": {"WRN a: ...127.0.0.1 is not in http.allowedHosts", "a: 0 nil nil host_not_allowed"},
		"*":                     {"a: 0 nil nil host_not_allowed"},
	} {
		h, seen := asking(t, `ask("/")`, "http.allowedHosts="+allowed)
		h.Await(want...)
		if len(seen) > 0 {
			t.Errorf("%s let the request through", allowed)
		}
	}
	h, _ := asking(t, `print(PerformHttpRequest("file:///x"))`, "http.allowedHosts=*")
	h.Expect("a: false invalid_url")
	setup.Start(t, files{"a": `print(PerformHttpRequest("http://127.0.0.1/"))`}).Expect(
		"WRN a: ...http.allowedHosts is empty",
		"a: false http_unavailable",
	)
	const internalAddresses = `127.0.0.1 10.0.0.1 169.254.0.1 100.64.0.1 0.0.0.0
		::1 fd00::1 fe80::1%1 ::ffff:192.168.0.1 64:ff9b::a00:1`
	for address := range strings.FieldsSeq(internalAddresses) {
		if web.IsPublic(netip.MustParseAddr(address)) {
			t.Errorf("%s counts as public", address)
		}
	}
}

func TestAStoppingResourceGetsTheAnswerToItsRequest(t *testing.T) {
	h, seen := asking(t, `AddEventHandler("onResourceStop", function() ask("/bye") end)`, "http.allowedHosts=127.0.0.1")
	h.Stop("a")
	if path := <-seen; path != "/bye" {
		t.Error(path)
	}
	h.Await("a: 200 GET...")
}

func TestHandlers(t *testing.T) { synctest.Test(t, testHandlers) }

func testHandlers(t *testing.T) {
	const script = `
		SetHttpHandler(function(req, res)
			req.setDataHandler(function(body)
				res.writeHead(201, {["X-A"] = req.headers["x-q"]})
				res.write(req.path)
				res.send(body)
			end)
		end)
		Open77.http.listen("/api", function(req, res)
			Wait(0)
			res:send(200, {method = req.method, q = req.query.q})
			print(res.send("twice"))
		end)
		Open77.http.listen("api/raise/", function() error("secret") end)
		Open77.http.listen("/silent", function() end)
		Open77.http.listen("/json", function(req, res)
			res.json(404, {req.route, req.remoteAddress, req.headers["X-q"]})
		end)
		Open77.http.listen("/json/lone", function(_, res) res.json("quoted") end)
		Open77.http.listen("/text", function(_, res) res.text(42) end)`
	h := setup.Start(t, files{"a": script}, "httpHandlers.listen=127.0.0.1:0")
	// On a virtual clock whoever asks is the loop, until the handler waits for its answer.
	ask := func(target, body string, meanwhile func()) string {
		response := httptest.NewRecorder()
		request := httptest.NewRequest(http.MethodPost, target, strings.NewReader(body))
		request.Header.Set("X-Q", "q")
		go routes.Handler(h.Host).ServeHTTP(response, request)
		synctest.Wait()
		meanwhile()
		synctest.Wait()
		header := response.Header()
		return fmt.Sprintf("%d %s%s %s", response.Code, header.Get("X-A"), header.Get("Content-Type"), response.Body)
	}
	wait := func() { h.Advance(time.Minute) }
	hosttest.ExpectLines(t,
		[]string{ask("/a/json/x", "", wait), ask("/a/json/lone", "", wait), ask("/a/text", "", wait)},
		`404 application/json ["/a/json","192.0.2.1","q"]`,
		`200 application/json "quoted"`,
		"200 text/plain; charset=utf-8 42",
	)
	hosttest.ExpectLines(t, []string{
		ask("/a/apis", "!", wait),
		ask("/a/api/x?q=1", "", wait),
		ask("/a/api/raise", "", wait),
		ask("/a/silent", "", wait),
		ask("/b/", "", wait),
		ask("/a/", strings.Repeat("x", 300<<10), wait),
		ask("/a/silent", "", func() { h.Stop("a") }),
	},
		"201 qtext/plain; charset=utf-8 /apis!",
		`200 application/json {"method":"POST","q":"1"}`,
		"500 ... handler_error",
		"504 ...",
		"404 ...",
		"413 ...body_too_large...",
		"503 ...",
	)
	h.Expect("a: false already_sent", "ERR a: ...secret")
	setup.Start(t, files{"a": `print(SetHttpHandler(print))`}).Expect("a: nil http_handlers_unavailable")
}

func TestRoutesAreListedAndRemoved(t *testing.T) {
	expectEach(t,
		`local http = Open77.http http.listen("/b", print) http.listen("hook/deep/", print)`,
		map[string]string{
			`http.listen("/x/", print), SetHttpHandler(print)`:              "/a/x /a",
			`SetHttpHandler(print) and table.concat(http.routes(), " ")`:    "/a/hook/deep /a/b /a",
			`http.unlisten("/hook/deep"), table.concat(http.routes(), " ")`: "true /a/b",
			`SetHttpHandler(print) and SetHttpHandler(nil), #http.routes()`: "true 2",
			`http.unlisten("/hook")`:                                        "false route_not_found",
			`http.unlisten()`:                                               "false invalid_prefix",
			`http.listen("/../b", print)`:                                   "nil invalid_prefix",
			`http.listen("/x?y", print)`:                                    "nil invalid_prefix",
			`http.listen(("x"):rep(63), print)`:                             "nil invalid_prefix",
			`http.listen("/x")`:                                             "nil invalid_handler",
		},
		"httpHandlers.listen=127.0.0.1:0",
	)
}
