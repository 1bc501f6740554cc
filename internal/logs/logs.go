// Package logs has what the host does to any zap logger: it keeps text from forging or garbling a line, names
// the fields that entries share, holds entries back during a reload, and queues output for a slow reader.
package logs

import (
	"strings"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/readyroom/readyroom/internal/text"
)

// Tag gives a level's three letters.
func Tag(level zapcore.Level) string {
	return [...]string{"DBG", "INF", "WRN", "ERR"}[min(level, zapcore.ErrorLevel)-zapcore.DebugLevel]
}

// Guard makes any logger spell out the control characters in its messages.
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
	entry.Message, entry.LoggerName = text.Escape(entry.Message), text.Escape(entry.LoggerName)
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

// IsPrinted reports an entry that has that mark.
func IsPrinted(fields []zap.Field) bool { return len(fields) > 0 && fields[0] == Printed() }

// Refusal marks an entry as the note of a refusal that the script was given too. No encoder shows it.
func Refusal() zap.Field { return zap.Field{Key: "refusal", Type: zapcore.SkipType} }

// IsRefusal reports an entry that has that mark.
func IsRefusal(fields []zap.Field) bool { return len(fields) > 0 && fields[0] == Refusal() }
