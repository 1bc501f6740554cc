package stdlib_test

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/host/database"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/sqldb"
	rt "github.com/readyroom/readyroom/runtime"
)

func querying(t *testing.T, url string, scripts files, settings ...string) (h *enginetest.Host, pool *database.Pool) {
	s := setup
	s.Prepare = func(h *host.Host) {
		var err error
		pool, err = database.Open(h, url)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = pool.Close() })
	}
	return s.Start(t, scripts, settings...), pool
}

func TestSQLOnMariaDB(t *testing.T) {
	server := startMariaDB(t)
	expect := func(name, code string, want ...string) {
		t.Run(name, func(t *testing.T) {
			h, _ := querying(t,
				server.url(password),
				files{"a": `MySQL.ready(function() ` + code + ` end)`},
				"database.maxRows=3",
			)
			h.Await(want...)
		})
	}
	expect("calls", `
		MySQL.query.await([[CREATE TABLE t (
			id BIGINT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(99) UNIQUE, ok TINYINT(1))]])
		print(MySQL.insert.await("INSERT INTO t (name, ok) VALUES (?, ?)", {"'); DROP TABLE t; -- é😀", true}))
		print(json.encode(Open77.database.prepare.await("INSERT INTO t VALUES (@id, '@id?', @ok)",
			{id = 76561198000000101, ["@ok"] = json.null})))
		print(json.encode(MySQL.query.await("SELECT * FROM t ORDER BY id")),
			json.encode(MySQL.query.await("SELECT 1 FROM t WHERE id = ?", {0})))
		print(MySQL.update.await("UPDATE t SET ok = ok"),
			MySQL.scalar.await("SELECT SUM(ok), 2 FROM t"), MySQL.single.await("SELECT 1 FROM t WHERE 0"))
		print(MySQL.scalar.await("DELETE FROM t WHERE id = ? RETURNING ok", {1}))
		MySQL.single("SELECT name FROM t", function(row) print(row.name) end)`,
		"a: 1",
		`a: {"affectedRows":1,"insertId":76561198000000101}`,
		`a: [{"id":1,"name":"'); DROP TABLE t; -- é😀","ok":true},{"id":76561198000000101,"name":"@id?"}] []`,
		"a: 2 1 nil",
		"a: true",
		"a: @id?",
	)
	const typedRow = "a: 10.5 string 12345678901234567890.12 18446744073709551615 0.1 5 2030-01-02 03:04:05 true"
	expect("types", `
		MySQL.query.await([[CREATE TABLE n (
			d DECIMAL(30,2), wide DECIMAL(30,2), u BIGINT UNSIGNED, f FLOAT, b BIT(8), at DATETIME, raw BLOB)]])
		MySQL.insert.await([[INSERT INTO n VALUES (
			10.50, 12345678901234567890.12, 18446744073709551615, 0.1, 5, '2030-01-02 03:04:05', ?)]], {"\0\255"})
		local plain = MySQL.single.await("SELECT * FROM n")
		local prepared = MySQL.single.await("SELECT * FROM n WHERE ?", {1})
		for _, r in ipairs({plain, prepared}) do
			print(r.d, type(r.wide), r.wide, r.u, r.f, r.b, r.at, r.raw == "\0\255")
		end`,
		typedRow, typedRow,
	)
	expect("rows", `local rows = MySQL.query.await("SELECT seq, NULLIF(seq, 2) AS other FROM seq_1_to_3")
		rows[1].seq, rows[1].added = nil, true
		print(json.encode(rows), json.encode(MySQL.query.await("SELECT 1 AS a, 2 AS b, seq AS a FROM seq_5_to_6")))`,
		`a: [{"other":1,"added":true},{"seq":2},{"seq":3,"other":3}] [{"a":5,"b":2},{"a":6,"b":2}]`)
	expect("transactions", `local add = "INSERT INTO t (name) VALUES (?)"
		print(MySQL.transaction.await({{query = add, values = {"x"}}, {add, {"x"}}}))
		print(MySQL.scalar.await("SELECT COUNT(*) FROM t WHERE name = 'x'"))
		MySQL.transaction({{add, {"x"}}, "UPDATE t SET ok = 0"}, function(ok)
			print(ok, MySQL.scalar.await("SELECT ok FROM t WHERE name = 'x'"))
		end)`,
		"WRN a: a/main.lua:2: the transaction failed: Error 1062 ...",
		"a: false Error 1062 (23000): Duplicate entry 'x'...", "a: 0", "a: true false")
	expect("failures", `
		print(pcall(MySQL.query.await, "SELECT 1; DROP TABLE t")) print(#MySQL.query.await("SELECT * FROM seq_1_to_3"))
		MySQL.query("SELECT nothing", nil, print)`,
		"a: false Error 1064 ...", "a: 3",
		"WRN a: a/main.lua:3: the query failed: Error 1054 ...", "a: nil Error 1054 ...")

	t.Run("deadline", func(t *testing.T) {
		h, _ := querying(t,
			server.url(password),
			files{"a": `MySQL.ready(function() print(pcall(MySQL.query.await, "SELECT SLEEP(5)")) end)`},
			"database.timeoutSeconds=0.2",
		)
		h.Await("a: false database_timeout")
	})
	t.Run("a last save", func(t *testing.T) {
		h, _ := querying(t, server.url(password), files{"a": `AddEventHandler("onResourceStop", function()
			for n = 1, 20 do
				MySQL.insert("INSERT INTO t (name) SELECT ? FROM DUAL WHERE SLEEP(0.01) = 0", {"last" .. n}, error)
			end
		end)`})
		h.Close()
	})
	expect("is kept", `print(MySQL.scalar.await("SELECT COUNT(*) FROM t WHERE name LIKE 'last%'"))`, "a: 20")

	t.Run("a late answer", func(t *testing.T) {
		h, _ := querying(t, server.url(password), files{"a": `Open77.ready.participate()
			AddEventHandler("onPlayerConnected", function(id, name)
				local session = Open77.ready.status(id).session
				if name == "ada" then
					MySQL.query.await("SELECT SLEEP(0.05)")
					print(Open77.ready.release(id, session))
				end
			end)`})
		h.Join("ada").Leave()
		bob := h.Join("bob")
		h.Await("a: false session_mismatch")
		if bob.ID != 1 || bob.Gate.IsOpen() {
			t.Error("the newcomer's gate opened")
		}
	})
	t.Run("a wrong password", func(t *testing.T) {
		h, _ := querying(t,
			server.url("wrong-"+password),
			files{"a": onGo(`print(MySQL.isReady()) print(pcall(MySQL.query.await, "SELECT 1"))`)},
		)
		h.Await("WRN database: cannot connect, and will keep trying: Error 1045 (28000): " +
			"Access denied for user 'game'@'...' (using password: YES)")
		h.Join("ada").Emit(`["go"]`)
		h.Await("a: false database_unreachable", "a: false database_unreachable")
	})
	t.Run("a restart", func(t *testing.T) {
		h, _ := querying(t,
			server.url(password),
			files{"a": onGo(`print(pcall(MySQL.scalar.await, "SELECT ? + 1", {1}))`) + `
				MySQL.ready(function() print("reached") end)
				RegisterNetEvent("wait", function()
					print("still", MySQL.isReady())
					MySQL.ready(function() print(MySQL.isReady()) end)
				end)`},
		)
		h.Await("a: reached") // A query may be answered before the first ping is, which sets isReady.
		ada := h.Join("ada")
		ada.Emit(`["go"]`)
		h.Await("a: true 2")
		server.stop()
		ada.Emit(`["go"]`)
		h.AwaitInAnyOrder("WRN database: cannot connect...", "a: false database_unreachable")
		ada.Emit(`["wait"]`)
		h.Await("a: still true")
		server.start()
		h.Await("a: true")
		ada.Emit(`["go"]`)
		h.Await("a: true 2")
	})
}

func TestStatementsAreRefusedBeforeTheyAreSent(t *testing.T) {
	for call, want := range map[string]string{
		`query("SELECT 1")`:                    "database_unavailable",
		`query(1)`:                             "invalid_query",
		`query("/* */")`:                       "invalid_query",
		`query(("x"):rep(65537))`:              "invalid_query",
		`query("SELECT ?, ?", {1})`:            "parameter_count_mismatch",
		`query("SELECT @a, @b", {a = 1})`:      "parameter_count_mismatch",
		`query("SELECT ?, ?, ?", {1, nil, 3})`: "invalid_parameters",
		`query("SELECT ?", {{}})`:              "invalid_parameters",
		`query("SELECT ?", 1)`:                 "invalid_parameters",
		`query("SELECT " .. ("?,"):rep(65), {("x"):rep(65):byte(1, -1)})`: "too_many_parameters",
		`query(" begin")`:                          "use_transaction",
		`transaction({})`:                          "invalid_transaction",
		`transaction({("x"):rep(65):byte(1, -1)})`: "invalid_transaction",
		`ready(print)`:                             "database_unavailable",
	} {
		said := setup.Start(t, files{"a": "print(MySQL." + call + ")"}).Said()
		hosttest.ExpectLines(t, said[len(said)-1:], "a: false "+want)
	}
	for _, url := range []string{
		"mysql://u:pa ss%@h/db",
		"postgres://u:secret@h/db",
		"mysql://u:secret@h",
		"mysql://u:secret@h/db?interpolateParams=true",
	} {
		_, err := database.Open(nil, url)
		if err == nil || strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "pa ss") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestARefusedQueryReachesItsCallbackOrRaises(t *testing.T) {
	const calls = `CreateThread(function()
		print(MySQL.transaction({}, print))
		print(pcall(MySQL.transaction.await, {}))
		print(pcall(MySQL.scalar.await, 1))
	end)`
	results := func(scripts files) []string {
		return slices.DeleteFunc(
			setup.Start(t, scripts).Said(),
			func(line string) bool { return strings.HasPrefix(line, "WRN") },
		)
	}
	hosttest.ExpectLines(t,
		results(files{"a": calls}),
		"a: false invalid_transaction",
		"a: false ...invalid_transaction",
		"a: false ...invalid_query",
		"a: nil invalid_transaction",
	)
	const denied = "permission_denied:database.access"
	hosttest.ExpectLines(t, results(files{"a/open77.lua": `server_script "main.lua"`, "a/main.lua": calls}),
		"a: false "+denied, "a: false ..."+denied, "a: false ..."+denied, "a: nil "+denied)
	hosttest.ExpectLines(t, results(files{"a": `print(MySQL.ready("soon"))`}), "a: false invalid_argument")
}

func FuzzStatement(f *testing.F) {
	f.Add("SELECT '?', `@a`, \"\\\"@a\", @@x, @a -- ?\n /* @b */ # ?")
	f.Add("SET STATEMENT a=1 FOR WITH c AS (SELECT @b := f(@a)) SELECT /*!1 @`x` */ INTO @c, @d")
	f.Fuzz(func(t *testing.T, text string) {
		template, err := sqldb.Parse(text)
		if err != nil {
			return
		}
		_ = (&sqldb.Transaction{Shared: rt.Nil}).Add(template, rt.Nil)
		bound, err := template.Bind(rt.ToValue(map[string]string{"a": "\x00injected"}))
		if err != nil {
			return
		}
		valueInSQL := strings.Count(bound.SQL, "\x00injected") != strings.Count(text, "\x00injected")
		if valueInSQL || len(bound.Args) > strings.Count(text, "@a") {
			t.Errorf("%q became %q with %d values", text, bound.SQL, len(bound.Args))
		}
	})
}

// BenchmarkQuery runs a lookup from Lua and through database/sql in turn, one at a time.
func BenchmarkQuery(b *testing.B) {
	const calls, lookup = 500, "SELECT seq, 'name' AS name FROM seq_1_to_1000 WHERE seq BETWEEN 1 AND ?"
	server := startMariaDB(b)
	for _, rows := range []int{1, 100} {
		b.Run(fmt.Sprint(rows, "-rows"), func(b *testing.B) {
			direct, _ := sql.Open("mysql", fmt.Sprintf("game:%s@tcp(%s)/game", password, server.address))
			defer direct.Close()
			// The host keeps its statements prepared, so the baseline does too.
			prepared, err := direct.Prepare(lookup)
			if err != nil {
				b.Fatal(err)
			}
			defer prepared.Close()
			done := make(chan struct{})
			h := host.New(host.Options{
				Modules: append(setup.Modules, func(l *rt.Library) { l.Set("done", func() { done <- struct{}{} }) }),
				Resources: catalog.NewScanner(fstest.MapFS{
					"a/open77.lua": {Data: []byte(`server_script "main.lua" permission "database.access"`)},
					"a/main.lua": {Data: fmt.Appendf(nil, `
						AddEventHandler("go", function()
							for _ = 1, %d do MySQL.query.await(%q, {%d}) end
							done()
						end)`, calls, lookup, rows)},
				}, nil),
			})
			pool, _ := database.Open(h, server.url(password))
			ctx, stop := context.WithCancel(b.Context())
			var serving sync.WaitGroup
			serving.Go(func() { h.Run(ctx) })
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				h.Post(func() { h.Emit("go") })
				<-done
				ours += time.Since(start)
				start = time.Now()
				for range calls {
					result, err := prepared.QueryContext(ctx, rows)
					for err == nil && result.Next() {
						err = result.Scan(new(int64), new(string))
					}
					if err != nil {
						b.Fatal(err)
					}
				}
				theirs += time.Since(start)
			}
			stop()
			serving.Wait()
			_ = pool.Close()
			b.ReportMetric(float64(ours)/float64(b.N*calls), "ns/op")
			b.ReportMetric(float64(ours)/float64(theirs), "x-database/sql")
		})
	}
}
