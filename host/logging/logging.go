// Package logging makes the logger that the readyroom command uses, for host.Options.
//
//	log := logging.New(os.Stderr, config.Logging{Level: "info", Format: "json"})
//
// Any other zap logger works too. An entry about a resource, a player or a match has the fields resource, player,
// session and match, by which JSON logs can be filtered.
package logging

import (
	"io"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/logs"
)

// New returns a logger that writes each entry to out in one call. Control characters are spelled out, so that
// no player's text can forge or garble a line.
func New(out io.Writer, settings config.Logging, options ...zap.Option) *zap.Logger {
	level, _ := zapcore.ParseLevel(settings.Level) // Any other text leaves the level at info.
	encoder := newTextEncoder()
	if settings.Format == "json" {
		encoder = zapcore.NewJSONEncoder(jsonLayout())
	}
	core := zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(out)), level)
	if settings.Format != "json" {
		core = withoutFields{core}
	}
	return logs.Guard(zap.New(core, options...))
}

func jsonLayout() zapcore.EncoderConfig {
	return zapcore.EncoderConfig{
		TimeKey:        "time",
		LevelKey:       "level",
		NameKey:        "logger",
		MessageKey:     "message",
		StacktraceKey:  "traceback",
		EncodeTime:     zapcore.RFC3339NanoTimeEncoder,
		EncodeLevel:    zapcore.LowercaseLevelEncoder,
		EncodeDuration: zapcore.StringDurationEncoder,
	}
}

func newTextEncoder() zapcore.Encoder {
	layout := jsonLayout()
	layout.ConsoleSeparator = " "
	layout.EncodeTime = zapcore.TimeEncoderOfLayout("2006-01-02 15:04:05.000")
	layout.EncodeLevel = func(level zapcore.Level, out zapcore.PrimitiveArrayEncoder) {
		out.AppendString(logs.Tag(level))
	}
	layout.EncodeName = func(name string, out zapcore.PrimitiveArrayEncoder) {
		out.AppendString("[" + name + "]")
	}
	return zapcore.NewConsoleEncoder(layout)
}

// withoutFields leaves the host's own fields out of a text log, whose messages already say the same for people.
type withoutFields struct{ zapcore.Core }

func (c withoutFields) With(fields []zapcore.Field) zapcore.Core {
	return withoutFields{c.Core.With(foreignFields(fields))}
}

func (c withoutFields) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if c.Enabled(entry.Level) {
		return checked.AddCore(entry, c)
	}
	return checked
}

func (c withoutFields) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	return c.Core.Write(entry, foreignFields(fields))
}

// foreignFields returns the fields that an embedder has added.
func foreignFields(fields []zapcore.Field) (foreign []zapcore.Field) {
	for _, field := range fields {
		if !logs.IsHostField(field) {
			foreign = append(foreign, field)
		}
	}
	return foreign
}
