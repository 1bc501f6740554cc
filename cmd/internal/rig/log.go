package rig

import (
	"slices"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/readyroom/readyroom/internal/logging"
)

// Entry is a line of the log.
type Entry struct {
	zapcore.Entry
	Printed bool // by a script
}

func (e Entry) String() string {
	line := logging.Tag(e.Level) + " "
	if e.LoggerName != "" {
		line += "[" + e.LoggerName + "] "
	}
	return line + e.Message
}

// recorder is the core of a rig's logger.
type recorder struct {
	zapcore.LevelEnabler
	rig *Rig
}

func (c recorder) With([]zap.Field) zapcore.Core { return c }
func (recorder) Sync() error                     { return nil }

func (c recorder) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if c.Enabled(entry.Level) {
		return checked.AddCore(entry, c)
	}
	return checked
}

func (c recorder) Write(entry zapcore.Entry, fields []zap.Field) error {
	c.rig.Logged = keepNewest(c.rig.Logged, Entry{entry, logging.IsPrinted(fields)})
	return nil
}

// keepNewest appends to a record, and drops its older half when it is long.
func keepNewest[T any](record []T, item T) []T {
	const limit = 200_000
	if len(record) == limit {
		record = slices.Delete(record, 0, limit/2)
	}
	return append(record, item)
}
