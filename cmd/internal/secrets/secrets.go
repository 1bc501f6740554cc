// Package secrets keeps a server's private folder and the keys in it.
package secrets

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/internal/disk"
)

const (
	// DirName is the folder, in a server's own, for stored data and secrets.
	DirName = ".readyroom"
	// format is the version of that folder's layout.
	format = "1"
)

// Secret is a key that comes from the environment or, failing that, from a file
// that is made on first use.
type Secret struct{ Variable, File string }

// The secrets of a server.
var (
	TicketKey = Secret{"READYROOM_TICKET_KEY", "ticket-key"}
	// FleetTicketKey is a copy of the ticket key that a fleet shares.
	FleetTicketKey = Secret{File: "fleet-ticket-key"}
	// FleetAcceptedKeys names that fleet, and lists all keys that it has signed tickets with.
	FleetAcceptedKeys = Secret{File: "fleet-accepted-keys"}

	Token        = Secret{"READYROOM_TOKEN", "token"}
	WebhookToken = Secret{"READYROOM_WEBHOOK_TOKEN", "webhook-token"}
	RCONPassword = Secret{"READYROOM_RCON_PASSWORD", "rcon-password"}
	GameToken    = Secret{"READYROOM_GAME_TOKEN", "game-token"}
)

// Dir returns the private folder of a server, making it if need be.
func Dir(serverDir string) (string, error) {
	dir := filepath.Join(serverDir, DirName)
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	if _, err := readOrCreate(filepath.Join(dir, ".gitignore"), "*"); err != nil {
		return "", err
	}
	found, err := readOrCreate(filepath.Join(dir, "format"), format)
	if err == nil && found != format {
		err = fmt.Errorf("%s has format %q, and this release reads format %s", dir, found, format)
	}
	return dir, err
}

// Get returns the secret of the server in a folder, and makes a random one if there is none yet.
func (s Secret) Get(serverDir string) (string, error) {
	if value := s.FromEnvironment(); value != "" {
		return value, nil
	}
	dir, err := Dir(serverDir)
	if err != nil {
		return "", err
	}
	return readOrCreate(filepath.Join(dir, s.File), rand.Text()+rand.Text())
}

// FromEnvironment returns the value of the secret's environment variable, or "".
func (s Secret) FromEnvironment() string { return strings.TrimSpace(os.Getenv(s.Variable)) }

// Find is like Get, but returns "" if there is no secret yet.
func (s Secret) Find(serverDir string) string {
	data, _ := os.ReadFile(filepath.Join(serverDir, DirName, s.File))
	return cmp.Or(s.FromEnvironment(), strings.TrimSpace(string(data)))
}

// Set replaces the secret's file.
func (s Secret) Set(serverDir, value string) error {
	dir, err := Dir(serverDir)
	if err != nil || s.Find(serverDir) == value {
		return err
	}
	_ = os.Remove(filepath.Join(dir, s.File)) // If the file stays, Create reports it.
	return Create(filepath.Join(dir, s.File), line(value))
}

// TicketKeys returns the keys whose tickets a server accepts. The server signs with the last of them.
// It fails if a key is too short, and says how to replace that key.
func TicketKeys(serverDir string) ([]string, error) {
	own, err := TicketKey.Get(serverDir)
	if err != nil {
		return nil, err
	}
	if err := TicketKey.checkTicketKey(serverDir, own); err != nil {
		return nil, err
	}

	shared := FleetTicketKey.Find(serverDir)
	if shared == "" || TicketKey.FromEnvironment() != "" {
		return []string{own}, nil
	}
	if err := FleetTicketKey.checkTicketKey(serverDir, shared); err != nil {
		return nil, err
	}
	return []string{own, shared}, nil
}

// checkTicketKey refuses a value of the secret that is too short to sign tickets, and names where it came from.
func (s Secret) checkTicketKey(serverDir, value string) error {
	err := ticket.Key(value).Check()
	switch {
	case err == nil:
		return nil
	case s.FromEnvironment() != "":
		return fmt.Errorf("%s: %w; `openssl rand -hex 32` makes a good one", s.Variable, err)
	}
	return fmt.Errorf("%s: %w; delete the file to have a new one made", filepath.Join(serverDir, DirName, s.File), err)
}

// readOrCreate returns a one-line file's text. A new file appears whole, and when
// two processes race to make it, both get the winner's.
func readOrCreate(path, initial string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = Create(path, line(initial))
		if err == nil || errors.Is(err, fs.ErrExist) {
			data, err = os.ReadFile(path)
		}
	}
	value := strings.TrimSpace(string(data))
	if err == nil && value == "" {
		err = fmt.Errorf("%s is empty; delete it to have a new one made", path)
	}
	return value, err
}

func line(text string) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := fmt.Fprintln(out, text)
		return err
	}
}

// Create makes a file that only its owner can read. It appears whole, and never in place of another.
func Create(path string, write func(io.Writer) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err = errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return disk.Publish(draft.Name(), path)
}
