// Package logs has what the host does to any zap logger: it keeps text from forging or garbling a line, names
// the fields that entries share, holds entries back during a reload, and queues output for a slow reader.
package logs

import (
	"strings"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/readyroom/readyroom/internal/text"
)

// Tag returns the three letters that stand for a level in the text log. The levels above error count as error.
func Tag(level zapcore.Level) string {
	switch level {
	case zapcore.DebugLevel:
		return "DBG"
	case zapcore.InfoLevel:
		return "INF"
	case zapcore.WarnLevel:
		return "WRN"
	}
	return "ERR"
}

// Guard returns a logger that spells out the control characters in its messages, so that no text can forge a line.
func Guard(log *zap.Logger) *zap.Logger {
	return log.WithOptions(zap.WrapCore(func(core zapcore.Core) zapcore.Core {
		if _, guarded := core.(guard); guarded {
			return core
		}
		return guard{core}
	}))
}

type guard struct{ zapcore.Core }

func (g guard) With(fields []zapcore.Field) zapcore.Core { return guard{g.Core.With(fields)} }

func (g guard) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	entry.Message = text.Escape(entry.Message)
	entry.LoggerName = text.Escape(entry.LoggerName)
	return g.Core.Check(entry, checked)
}

// Failure logs an error with a Lua traceback, whose lines are indented so that
// none of them looks like an entry.
func Failure(log *zap.Logger, message, traceback string) {
	checked := log.Check(zapcore.ErrorLevel, message)
	if checked == nil {
		return
	}
	var lines []string
	for line := range strings.Lines(traceback) {
		lines = append(lines, "    "+text.Escape(strings.TrimSuffix(line, "\n")))
	}
	checked.Stack = strings.Join(lines, "\n")
	checked.Write()
}

// Printed marks an entry as a script's own output. No encoder shows it.
func Printed() zap.Field { return zap.Field{Key: "printed", Type: zapcore.SkipType} }

// IsPrinted reports whether an entry's fields start with the mark of Printed.
func IsPrinted(fields []zap.Field) bool { return len(fields) > 0 && fields[0] == Printed() }

// Refusal marks an entry as the note of a refusal that the script was given too. No encoder shows it.
func Refusal() zap.Field { return zap.Field{Key: "refusal", Type: zapcore.SkipType} }

// IsRefusal reports whether an entry's fields start with the mark of Refusal.
func IsRefusal(fields []zap.Field) bool { return len(fields) > 0 && fields[0] == Refusal() }
