package stdlib_test

import (
	"bufio"
	"database/sql"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/readyroom/readyroom/internal/enginetest"
)

const password = "s3cret-pw"

// mariaDB is a server of the test's own, on loopback.
type mariaDB struct {
	t            testing.TB
	dir, address string
	process      *exec.Cmd
	extra        []string // options of the server
}

func startMariaDB(t testing.TB, options ...string) *mariaDB {
	enginetest.NeedProgram(t, "mariadbd")
	m := &mariaDB{t: t, dir: t.TempDir(), address: enginetest.FreeAddress(t), extra: options}
	setUp := "CREATE DATABASE IF NOT EXISTS game CHARACTER SET utf8mb4;\n" +
		"CREATE USER IF NOT EXISTS game@'127.0.0.1' IDENTIFIED BY '" + password +
		"';\nGRANT ALL ON game.* TO game@'127.0.0.1';\n"
	output, err := exec.Command("mariadb-install-db", append(m.options(), "--skip-test-db")...).CombinedOutput()
	if err = errors.Join(err, os.WriteFile(filepath.Join(m.dir, "init.sql"), []byte(setUp), 0o600)); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	m.start()
	t.Cleanup(m.stop)
	return m
}

func (m *mariaDB) options() []string {
	me, _ := user.Current()
	return []string{
		"--no-defaults",
		"--user=" + me.Username,
		"--datadir=" + filepath.Join(m.dir, "data"),
		"--innodb-log-file-size=4M",
	}
}

func (m *mariaDB) url(password string) string {
	return "mysql://game:" + password + "@" + m.address + "/game"
}

// connect gives a connection of the test's own, which has run some statements.
func (m *mariaDB) connect(t testing.TB, statements ...string) *sql.DB {
	t.Helper()
	db, err := sql.Open("mysql", "game:"+password+"@tcp("+m.address+")/game")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1)
	execute(t, db, statements...)
	return db
}

func execute(t testing.TB, db *sql.DB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			t.Fatal(statement, err)
		}
	}
}

func (m *mariaDB) start() {
	_, port, _ := strings.Cut(m.address, ":")
	m.process = exec.Command(
		"mariadbd",
		append(m.options(), "--bind-address=127.0.0.1", "--port="+port, "--skip-name-resolve",
			"--socket="+filepath.Join(m.dir, "s"), "--init-file="+filepath.Join(m.dir, "init.sql"))...,
	)
	m.process.Args = append(m.process.Args, m.extra...)
	log, _ := m.process.StderrPipe()
	if err := m.process.Start(); err != nil {
		m.t.Fatal(err)
	}
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if strings.Contains(lines.Text(), "ready for connections") {
			go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the process
			return
		}
	}
	m.t.Fatal(strings.Join(said, "\n"))
}

func (m *mariaDB) stop() {
	_ = m.process.Process.Signal(syscall.SIGTERM)
	_ = m.process.Wait()
}
