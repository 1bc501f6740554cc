package logs

import (
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// The keys of the fields by which owners filter a JSON log.
const (
	resourceKey = "resource"
	playerKey   = "player"
	sessionKey  = "session"
	matchKey    = "match"
	addressKey  = "address"
)

// Resource is the field of an entry about a resource.
func Resource(name string) zap.Field { return zap.String(resourceKey, name) }

// Player is the field of an entry about the player who has an id.
func Player(id int) zap.Field { return zap.Int(playerKey, id) }

// Session is the field that tells one visit of a player from another with the same id.
func Session(session int64) zap.Field { return zap.Int64(sessionKey, session) }

// Match is the field of an entry about a match, or one that was logged while that match was loaded.
func Match(id string) zap.Field { return zap.String(matchKey, id) }

// Address is the field of an entry about a connection from a network address.
func Address(address string) zap.Field { return zap.String(addressKey, address) }

// IsHostField reports a field that one of the functions above has made.
func IsHostField(field zap.Field) bool {
	switch field.Key {
	case resourceKey, playerKey, sessionKey, matchKey, addressKey:
		return true
	}
	return false
}

// ForResource returns a logger whose entries are about a resource.
func ForResource(log *zap.Logger, name string) *zap.Logger {
	return WithCurrent(log.Named(name), func(fields []zap.Field) []zap.Field { return append(fields, Resource(name)) })
}

// WithCurrent returns a logger that has add append fields to each entry as it is written. Unlike zap's With,
// it suits fields that change, and costs nothing until an entry is logged.
func WithCurrent(log *zap.Logger, add func(fields []zap.Field) []zap.Field) *zap.Logger {
	return log.WithOptions(zap.WrapCore(func(core zapcore.Core) zapcore.Core { return &currentCore{core, add} }))
}

type currentCore struct {
	zapcore.Core
	add func([]zap.Field) []zap.Field
}

func (c *currentCore) With(fields []zap.Field) zapcore.Core {
	return &currentCore{c.Core.With(fields), c.add}
}

func (c *currentCore) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if c.Enabled(entry.Level) {
		return checked.AddCore(entry, c)
	}
	return checked
}

func (c *currentCore) Write(entry zapcore.Entry, fields []zap.Field) error {
	const usualCount = 4
	all := append(make([]zap.Field, 0, len(fields)+usualCount), fields...)
	c.Core.Check(entry, nil).Write(c.add(all)...)
	return nil
}
