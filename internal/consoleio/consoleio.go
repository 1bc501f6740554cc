// Package consoleio has what the ways into the console share: the limits of a line, the files that a line names,
// the text of a reply, and the JSON of POST /exec.
package consoleio

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/text"
)

const (
	// MaxLineBytes limits a command line, and the file behind an @FILE.
	MaxLineBytes = 1 << 20
	// RemoteTimeout limits a command that came over the network. It is long enough for a large backup.
	RemoteTimeout = 10 * time.Minute
)

// ReadFiles reads the files that a line names as @FILE, and returns their text by argument. A relative path is
// from dir.
func ReadFiles(dir, line string) (map[string]string, error) {
	files := map[string]string{}
	for _, word := range engine.SplitWords(line) {
		path, named := strings.CutPrefix(word, "@")
		if !named || path == "" {
			continue
		}

		// In a sentence, "@Ada" is a mention. Only what looks like a path must exist.
		looksLikePath := strings.ContainsAny(strings.TrimRight(path, "."), `./\`)
		from := dir
		if filepath.IsAbs(path) {
			from = ""
		}
		data, err := text.ReadPath(filepath.Join(from, path), MaxLineBytes)
		if errors.Is(err, os.ErrNotExist) && !looksLikePath {
			continue
		}
		if err != nil {
			return nil, err
		}
		files[word] = string(data)
	}
	return files, nil
}

// ErrorLine returns a command's error as the console shows it.
func ErrorLine(err error) string {
	return "error: " + text.Escape(strings.ReplaceAll(err.Error(), "\n", "; "))
}

// Request is the body of POST /exec.
type Request struct {
	Line string `json:"line"`
	// Files has the text for each argument @FILE. The server reads none of its own files for a remote line.
	Files map[string]string `json:"files,omitempty"`
}

// Reply is the outcome of a command, and the body of the answer to POST /exec.
type Reply struct {
	Lines []string `json:"lines"`
	// Error is the ErrorLine of a command that has failed, and otherwise empty.
	Error string `json:"error,omitempty"`
}

// NewReply returns the reply for the results of console.Console.Execute.
func NewReply(lines []string, err error) Reply {
	reply := Reply{Lines: lines}
	if err != nil {
		reply.Error = ErrorLine(err)
	}
	return reply
}

// Text returns the reply as the console prints it.
func (r Reply) Text() string {
	var out strings.Builder
	for _, line := range r.Lines {
		out.WriteString(line + "\n")
	}
	if r.Error != "" {
		out.WriteString(r.Error + "\n")
	}
	return out.String()
}
