// Package secrets keeps a server's private folder and the keys in it.
package secrets

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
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

// TicketKey signs players' tickets.
var TicketKey = Secret{"READYROOM_TICKET_KEY", "ticket-key"}

// Dir gives the private folder of a server, making it if need be.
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

// Get gives the secret for the server in a folder.
func (s Secret) Get(serverDir string) (string, error) {
	if value := strings.TrimSpace(os.Getenv(s.Variable)); value != "" {
		return value, nil
	}
	dir, err := Dir(serverDir)
	if err != nil {
		return "", err
	}
	return readOrCreate(filepath.Join(dir, s.File), rand.Text()+rand.Text())
}

// readOrCreate gives a one-line file's text. A new file appears whole, and when
// two processes race to make it, both get the winner's.
func readOrCreate(path, initial string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = create(path, initial+"\n"); err == nil || errors.Is(err, fs.ErrExist) {
			data, err = os.ReadFile(path)
		}
	}
	value := strings.TrimSpace(string(data))
	if err == nil && value == "" {
		err = fmt.Errorf("%s is empty; delete it to have a new one made", path)
	}
	return value, err
}

func create(path, content string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Link(draft.Name(), path)
}
