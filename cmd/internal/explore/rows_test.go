package explore

import (
	"slices"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/sqldb"
	rt "github.com/readyroom/readyroom/runtime"
)

const tables = "CREATE TABLE IF NOT EXISTS `accounts` (\n" + `
	who VARCHAR(64) NOT NULL, cash DECIMAL(10, 2) DEFAULT 500, job VARCHAR(9) DEFAULT 'none, yet',
	vip TINYINT(1), extra JSON, seen TIMESTAMP, PRIMARY KEY (who, job));
	INSERT INTO notes (title, stars) VALUES (?, ?)`

func TestAMadeUpRowFitsItsQuery(t *testing.T) {
	known := newSchema()
	known.learn(tables)
	for sql, want := range map[string]string{
		"SELECT * FROM accounts WHERE who = ?": `{"cash":500,"extra":"{}","job":"none, yet",` +
			`"seen":"2025-01-01 12:00:00","vip":true,"who":"ada"}`,
		"select a.`cash` AS money, MAX(b.x, 2) best\nfrom accounts a": `{"best":1,"money":500}`,
		"SELECT COUNT(*) FROM accounts":                               `{"COUNT(*)":1}`,
		"SELECT * FROM notes WHERE title <> '?' AND stars IN (?)":     `{"stars":"ada","title":"text"}`,
		"SELECT * FROM unheard_of WHERE owner = ?":                    `{"id":1,"owner":"ada"}`,
	} {
		_, row := known.makeUpRow(sqldb.Statement{SQL: sql, Args: []any{"ada"}}, everything)
		if got := asJSON(rt.ToValue(row)); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestTheTablesOfAnSQLFileAreKnown(t *testing.T) {
	plan := planOf(t, t.TempDir(), map[string]string{
		"resources/r/open77.lua":     manifest,
		"resources/r/main.lua":       "",
		"resources/r/sql/tables.sql": "\ufeffCREATE TABLE pets (\r\n name TEXT,\r\n age INT\r\n);",
	}, faultyVersion)
	known := newSchema()
	known.learnFrom(plan.Catalog.Bundles["r"], plan)
	if got := known.columns["pets"]; !slices.Equal(got, []string{"name", "age"}) {
		t.Fatalf("got %q", got)
	}
}

func TestASavedTestGivesTheSameRowsInTheSameOrder(t *testing.T) {
	var answers []madeUpAnswer
	for _, who := range []string{"ada", "bob", "ada", "ada"} {
		row := rt.ToValue(map[string]string{"who": who})
		answers = append(answers, madeUpAnswer{sql: "SELECT who FROM t WHERE who = ?", row: row})
	}
	answers = append(answers, madeUpAnswer{sql: "SELECT who FROM t", row: rt.ToValue(map[string]string{"who": "cy"})})
	test := `it("replays", function()` + "\n" + strings.Join(scriptRows(answers), "\n") + `
		for _, who in ipairs({ "ada", "bob", "ada", "ada" }) do
			expect(server.run("r", 'return MySQL.scalar.await("SELECT who FROM t WHERE who = ?", { 1 })')).toEqual(who)
		end
		expect(server.run("r", 'return MySQL.scalar.await("SELECT who FROM t")')).toEqual("cy")
	end)`
	files := map[string]string{
		"resources/r/open77.lua": manifest, "resources/r/main.lua": "", "tests/rows_test.lua": test,
	}
	if failure := failureOfTests(t, planOf(t, t.TempDir(), files, faultyVersion)); failure != "" {
		t.Fatal(failure)
	}
}

// FuzzRows shows that no SQL stops a run, and that a row can always be written into a test.
func FuzzRows(f *testing.F) {
	f.Add(tables, "SELECT * FROM accounts WHERE who = ?", uint64(0))
	f.Add("CREATE TABLE t (a ENUM(, b ENUM('", "SELECT a, b, ), (x FROM t", uint64(7))
	f.Fuzz(func(t *testing.T, definitions, query string, stocked uint64) {
		known := newSchema()
		known.learn(definitions)
		_, row := known.makeUpRow(sqldb.Statement{SQL: query, Args: []any{int64(1)}}, stocking(stocked))
		if row != nil && asJSON(rt.ToValue(row)) == "" {
			t.Fatalf("%v is no JSON", row)
		}
	})
}
