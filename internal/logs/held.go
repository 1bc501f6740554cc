package logs

import (
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// Hold returns a logger that keeps its entries back. release passes them on to log, and from then on all later
// entries too. Until then only one goroutine may use the logger.
func Hold(log *zap.Logger) (held *zap.Logger, release func()) {
	core := &heldCore{Core: log.Core()}
	return log.WithOptions(zap.WrapCore(func(zapcore.Core) zapcore.Core { return core })), core.release
}

type heldCore struct {
	zapcore.Core
	entries  []heldEntry
	released bool
}

type heldEntry struct {
	zapcore.Entry
	fields []zapcore.Field
}

func (c *heldCore) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if c.released || !c.Enabled(entry.Level) {
		return c.Core.Check(entry, checked)
	}
	return checked.AddCore(entry, c)
}

func (c *heldCore) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	c.entries = append(c.entries, heldEntry{entry, fields})
	return nil
}

func (c *heldCore) release() {
	c.released = true
	for _, held := range c.entries {
		c.Core.Check(held.Entry, nil).Write(held.fields...)
	}
	c.entries = nil
}
