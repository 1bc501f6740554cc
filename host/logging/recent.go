package logging

import (
	"sync"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/text"
)

const (
	recentLines   = 500
	recentLineMax = 4 << 10
)

// Line is an entry of the log.
type Line struct {
	Number    int    `json:"number"`
	Time      int64  `json:"time"` // in Unix milliseconds
	Level     string `json:"level"`
	Logger    string `json:"logger"`
	Message   string `json:"message"`
	Traceback string `json:"traceback,omitempty"`
}

// Recent keeps the last lines of a log. It is safe for concurrent use.
type Recent struct {
	mutex sync.Mutex
	lines []Line // a ring once full
	count int
}

// Option has a logger's entries kept.
func (r *Recent) Option() zap.Option {
	return zap.Hooks(func(entry zapcore.Entry) error {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if len(r.lines) < recentLines {
			r.lines = append(r.lines, Line{})
		}
		r.lines[r.count%recentLines] = Line{
			r.count, entry.Time.UnixMilli(), logs.Tag(entry.Level), entry.LoggerName,
			text.Truncate(entry.Message, recentLineMax), text.Truncate(entry.Stack, recentLineMax),
		}
		r.count++
		return nil
	})
}

// From gives the lines that it still has, from a number on.
func (r *Recent) From(number int) (lines []Line) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for n := max(number, r.count-recentLines, 0); n < r.count; n++ {
		lines = append(lines, r.lines[n%recentLines])
	}
	return lines
}
