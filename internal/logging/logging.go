// Package logging sets up zap so that no text can forge or garble a log line.
package logging

import (
	"io"
	"strings"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/text"
)

// Tag gives a level's three letters.
func Tag(level zapcore.Level) string {
	return [...]string{"DBG", "INF", "WRN", "ERR"}[min(level, zapcore.ErrorLevel)-zapcore.DebugLevel]
}

// New makes a logger that writes each entry to out in one call.
func New(out io.Writer, settings config.Logging, options ...zap.Option) *zap.Logger {
	layout := zapcore.EncoderConfig{
		TimeKey: "time", LevelKey: "level", NameKey: "logger", MessageKey: "message", StacktraceKey: "traceback",
		EncodeTime: zapcore.RFC3339NanoTimeEncoder, EncodeLevel: zapcore.LowercaseLevelEncoder,
		EncodeDuration: zapcore.StringDurationEncoder, ConsoleSeparator: " ",
	}
	encoder := zapcore.NewJSONEncoder(layout)
	if settings.Format != "json" {
		layout.EncodeTime = zapcore.TimeEncoderOfLayout("2006-01-02 15:04:05.000")
		layout.EncodeLevel = func(level zapcore.Level, out zapcore.PrimitiveArrayEncoder) { out.AppendString(Tag(level)) }
		layout.EncodeName = func(name string, out zapcore.PrimitiveArrayEncoder) { out.AppendString("[" + name + "]") }
		encoder = zapcore.NewConsoleEncoder(layout)
	}
	level, _ := zapcore.ParseLevel(settings.Level)
	return Guard(zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(out)), level), options...))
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
