package stdlib_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/database"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// withSQL gives a script whose code may wait, and has short names for the calls.
func withSQL(code string) string {
	return `local query, scalar, transaction = MySQL.query.await, MySQL.scalar.await, MySQL.transaction.await ` +
		`MySQL.ready(function() ` + code + ` end)`
}

func TestSQLLosesNothing(t *testing.T) {
	server := startMariaDB(t)
	server.connect(t,
		"CREATE TABLE u (id INT PRIMARY KEY, v INT)", "INSERT INTO u VALUES (1, 0), (2, 0)",
		"CREATE TABLE log (id BIGINT UNSIGNED PRIMARY KEY AUTO_INCREMENT, v TEXT)",
		"CREATE TABLE old (v INT) ENGINE=MyISAM",
		"CREATE PROCEDURE fails() BEGIN SELECT 1; SELECT 2; SIGNAL SQLSTATE '45000'; END",
		"CREATE PROCEDURE commits() COMMIT",
		"CREATE PROCEDURE twice(n INT, OUT result INT) SET result = 2 * n",
		`CREATE PROCEDURE litters() BEGIN SET autocommit = 0, foreign_key_checks = 0, @left = 1;
			CREATE TEMPORARY TABLE u (v INT); DO GET_LOCK('l', 0); INSERT INTO log (v) VALUES ('littered'); END`,
		"CREATE FUNCTION litter() RETURNS INT BEGIN SET foreign_key_checks = 0; RETURN GET_LOCK('l', 0); END")
	start := func(t *testing.T, code string, settings ...string) *enginetest.Host {
		h, _ := querying(t, server.url(password), files{"a": withSQL(code)}, settings...)
		return h
	}
	const failed = "WRN a: a/main.lua:... failed: ..."

	t.Run("writes keep their order", func(t *testing.T) {
		start(t, `local wrong = 0
			for n = 1, 100 do
				MySQL.update("UPDATE u SET v = ? WHERE id = 1", {-n})
				MySQL.update("UPDATE u SET v = ? WHERE id = 1", {n})
				if scalar("SELECT v FROM u WHERE id = 1") ~= n then wrong = wrong + 1 end
			end
			print(wrong)`).Await("a: 0")
	})
	t.Run("new code reads what the old sent", func(t *testing.T) {
		h := start(t, `MySQL.update("UPDATE u SET v = 500 WHERE id = 1 AND SLEEP(0.1) = 0") print("sent")`)
		h.Await("a: sent")
		h.Save(files{"a": withSQL(`print(scalar("SELECT v FROM u WHERE id = 1"))`)})
		h.Await("a: 500")
	})
	t.Run("reads run side by side and leave room", func(t *testing.T) {
		lock := server.connect(t, "LOCK TABLES old WRITE")
		h := start(t, `
			for _ = 1, 50 do MySQL.query("SELECT * FROM old") end print("sent") print(#query("SELECT * FROM old"))`)
		h.Await("a: sent")
		h.Save(files{"b": withSQL(`
			repeat until scalar("SELECT COUNT(*) FROM information_schema.processlist WHERE state LIKE 'Waiting%'") == 6
			print("served")`)})
		h.Await("b: served")
		execute(t, lock, "UNLOCK TABLES")
		h.Await("a: 0")
	})
	t.Run("variables and shared values", func(t *testing.T) {
		start(t, `print(transaction({"UPDATE u SET v = @v", {"UPDATE u SET v = v + ? WHERE id = 2", {1}}}, {v = 7}))
			print(scalar("SELECT SUM(v) FROM u"), scalar("SELECT @@autocommit"))
			print(scalar("SELECT MAX(@n := @n + @step) + 0 FROM u, (SELECT @n := 0) AS start", {step = 5}))
			print(transaction({"SET @out = 0", "CALL twice(@n, @out)", "SELECT @out + 1 INTO @more",
				"INSERT INTO log (v) VALUES (@more)", "UPDATE u SET v = @more WHERE LAST_INSERT_ID() > 0"}, {n = 4}))
			print(scalar("SELECT v FROM u"))
			query("CREATE DEFINER = game@'127.0.0.1' PROCEDURE reads_own() SELECT @mine")`+"\nprint('made')",
		).Await("a: true", "a: 15 1", "a: 10.0", "a: true", "a: 9", "a: made")
	})
	t.Run("session state ends with its request", func(t *testing.T) {
		start(t, `local function look()
				print(scalar("SELECT CONCAT(@@autocommit + 0, @@foreign_key_checks + 0, DATABASE(), COUNT(*)) "
					.. "FROM u"), scalar("SELECT @`+"`left`"+`"), scalar("SELECT IS_FREE_LOCK('l')"))
			end
			query("CALL litters()") look()
			query("SELECT litter()") look()
			assert(transaction({"SET foreign_key_checks = 0, @left = 1", "CREATE TEMPORARY TABLE u (v INT)",
				"DO GET_LOCK('l', 0)", "USE information_schema"}))
			look()
			query("SET NAMES utf8mb4")
			print(scalar("SELECT COUNT(*) FROM log WHERE v = 'littered'"))`, "database.connections=1",
		).Await("a: 11game2 nil 1", "a: 11game2 nil 1", "a: 11game2 nil 1", "a: 1")
	})
	t.Run("a result is whole or fails", func(t *testing.T) {
		start(t, `print(#query("SELECT * FROM seq_1_to_10000"), scalar("SELECT * FROM seq_1_to_12000"))
			print(pcall(query, "SELECT * FROM seq_1_to_9000000000"))
			print(pcall(query, "INSERT INTO log (v) SELECT 'many' FROM seq_1_to_12000 RETURNING id"))
			print(scalar("SELECT COUNT(*) FROM log WHERE v = 'many'"))
			for _, call in ipairs({"query", "scalar", "update"}) do
				print(pcall(MySQL[call].await, "CALL fails()"))
			end`,
		).Await("a: 10000 1", "a: false result_too_large: ...", "ERR a: ...the INSERT failed: result_too_large...",
			"a: false result_too_large: ...", "a: 0",
			failed, "a: false Error 1644 ...", failed, "a: false Error 1644 ...", failed, "a: false Error 1644 ...")
	})
	t.Run("ids", func(t *testing.T) {
		start(t, `local insert = MySQL.insert.await
			print(insert("INSERT INTO log VALUES (900000, 'a') RETURNING v, id"))
			print(insert("INSERT INTO log (v) VALUES (?) RETURNING v", {"b"}))
			print(MySQL.update.await("DELETE FROM log WHERE id >= 900000 RETURNING id"))
			print(insert("INSERT INTO log VALUES (9223372036854775809, 'c')"),
				query("INSERT INTO log () VALUES ()").insertId)`,
		).Await("a: 900000", "a: 900001", "a: 2", "a: 9223372036854775809 9223372036854775810")
	})
	t.Run("a failed transaction keeps nothing or says so", func(t *testing.T) {
		start(t, `print(transaction({"INSERT INTO u VALUES (3, 0)", "CALL commits()", "SELECT nothing"}))
			print(scalar("SELECT COUNT(*) FROM u"))
			print(transaction({"INSERT INTO old VALUES (1)", "SELECT nothing"}))`,
		).Await(
			failed,
			"a: false Error 1399 ...",
			"a: 2",
			"ERR a: ...",
			"a: false rollback_incomplete: ...Error 1054 ...",
		)
	})
	t.Run("what timed out never commits", func(t *testing.T) {
		lock := server.connect(t, "UPDATE u SET v = 0", "BEGIN", "UPDATE u SET v = 0")
		h := start(t, `for _ = 1, 15 do MySQL.update("UPDATE u SET v = v + 1") end
			print(transaction({"UPDATE u SET v = v + 1"}))`, "database.connections=2", "database.timeoutSeconds=0.3")
		timeouts := slices.Repeat([]string{"ERR a: ... failed: database_timeout"}, 16)
		h.Await(append(timeouts, "a: false database_timeout")...)
		execute(t, lock, "COMMIT")
		start(t, `print(scalar("SELECT SUM(v) FROM u FOR UPDATE"))`).Await("a: 0")
	})
	t.Run("statements that cannot be prepared", func(t *testing.T) {
		start(t,
			`print(scalar("SHOW TABLES LIKE ?", {"lo%"}), scalar("SHOW TABLES LIKE ?", {"x\\' OR '%"}))`,
		).Await("a: log nil")
	})
	t.Run("prepared statements are bounded", func(t *testing.T) {
		start(t, `
			for n = 1, 3000 do MySQL.scalar("SELECT ? + " .. n, {1}) if n % 100 == 0 then query("SELECT 1") end end
			print(tonumber(MySQL.single.await("SHOW GLOBAL STATUS LIKE 'Prepared_stmt_count'").Value) <= 1024 + 64)`,
			"database.connections=64").Await("a: true")
	})
}

func TestUnsafeSQLIsRefused(t *testing.T) {
	for want, calls := range map[string][]string{
		"parameter_count_mismatch": {
			`query("UPDATE u SET v=@v")`, `query("UPDATE u SET v=@v", {v = nil})`, `query("UPDATE u SET v=@é")`,
			`query("UPDATE u SET v=@v WHERE id=?", {1})`, `query("CALL pay(@amount)")`, `query("SELECT 1 /*! + @v */")`,
			`transaction({"UPDATE u SET v=@v"}, {w = 1})`, `transaction({"SET @v = @v", "UPDATE u SET v=@v"})`,
		},
		"invalid_parameters": {`transaction({"SET @v = 1", "UPDATE u SET v=@v"}, {v = 2})`},
		"use_transaction": {
			`query("SET autocommit=0")`, `query("/*!40014 SET FOREIGN_KEY_CHECKS=0 */")`, `query("SET @v = 1")`,
			`query("use other")`, `query("LOCK TABLES u WRITE")`, `query("XA START 'x'")`, `query("SET NAMES gbk")`,
			`query("CREATE OR REPLACE TEMPORARY TABLE u (v INT)")`, `query("SELECT GET_LOCK('l', 1)")`,
			`query("SELECT last_insert_id()")`, `query("SELECT @@session.identity")`, `query("SELECT FOUND_ROWS()")`,
		},
		"invalid_transaction": {
			`transaction({"DELETE FROM u", "CREATE TABLE w (v INT)"})`, `transaction({"TRUNCATE u"})`,
			`transaction({"SET @@autocommit = 1"})`, `transaction({"SET STATEMENT a = 1 FOR DROP TABLE u"})`,
			`transaction({"EXECUTE IMMEDIATE 'COMMIT'"})`, `transaction({"DELETE FROM u", [3] = "DELETE FROM w"})`,
		},
	} {
		for _, call := range calls {
			t.Run(call, func(t *testing.T) {
				said := setup.Start(t, files{"a": "print(MySQL." + call + ")"}).Said()
				hosttest.ExpectLines(t, said[len(said)-1:], "a: false "+want)
			})
		}
	}
}

// writeCertificate makes a certificate for the name "db" that is its own CA, and gives its file and its key's.
func writeCertificate(t *testing.T) (certificate, key string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	fields := &x509.Certificate{
		DNSNames: []string{"db"}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
	}
	fields.Subject.CommonName = "db"
	signed, signErr := x509.CreateCertificate(rand.Reader, fields, fields, private.Public(), private)
	encoded, keyErr := x509.MarshalPKCS8PrivateKey(private)
	certificate = filepath.Join(t.TempDir(), "my ca.pem")
	key = certificate + ".key"
	err = errors.Join(signErr, keyErr,
		os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600),
		os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return certificate, key
}

// The server of this test also has no autocommit, and no room for prepared statements.
func TestSQLOptions(t *testing.T) {
	ca, key := writeCertificate(t)
	otherCA, _ := writeCertificate(t)
	server := startMariaDB(t, "--ssl-ca="+ca, "--ssl-cert="+ca,
		"--ssl-key="+key, "--autocommit=0", "--max-prepared-stmt-count=0")
	paths := strings.NewReplacer(
		"OURS", url.QueryEscape(ca),
		"KEY", url.QueryEscape(key),
		"OTHER", url.QueryEscape(otherCA),
	)
	const (
		script = `print(MySQL.single.await("SHOW STATUS LIKE 'Ssl_cipher'").Value ~= "",
			scalar("SELECT CONCAT_WS(' ', @@collation_connection, @@autocommit + 0, ?)", {"it's"}))`
		plain     = "a: false utf8mb4_general_ci 1 it's"
		encrypted = "a: true utf8mb4_general_ci 1 it's"
		refused   = "WRN database: cannot connect...certificate..."
	)
	for options, want := range map[string]string{
		"charset=utf8&ssl-mode=DISABLED": plain,
		"charset=utf8mb4_bin":            "a: false utf8mb4_bin 1 it's",
		"ssl-mode=REQUIRED":              encrypted,
		"tls=skip-verify":                encrypted,
		"sslMode=preferred":              encrypted,
		"ssl-mode=VERIFY_CA&ssl-ca=OURS&ssl-cert=OURS&ssl-key=KEY": encrypted,
		"ssl-mode=VERIFY_CA&ssl-ca=OTHER":                          refused,
		"ssl-mode=REQUIRED&ssl-ca=OTHER":                           refused,
		"ssl-ca=OURS":                                              refused, // The certificate has another name.
		"tls=true":                                                 refused,
	} {
		t.Run(options, func(t *testing.T) {
			h, _ := querying(t, server.url(password)+"?"+paths.Replace(options), files{"a": withSQL(script)})
			h.Await(want)
		})
	}
	t.Run("options of other clients", func(t *testing.T) {
		address := fmt.Sprintf("mysql://game:%s@db/game?ssl-ca=%s&parseTime=true", password, url.QueryEscape(ca))
		if err := database.CheckURL(address); err != nil {
			t.Error(err)
		}
	})
	for _, options := range []string{
		"charset=gbk",
		"ssl-mode=secret",
		"ssl-ca=/secret",
		"tls=true&ssl-mode=DISABLED",
		"secret=1",
	} {
		err := database.CheckURL(server.url(password) + "?" + options)
		if err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", options, err)
		}
	}
}
