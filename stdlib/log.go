package stdlib

import (
	"regexp"
	"strings"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/lua/lualib"
	"github.com/readyroom/readyroom/internal/text"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// logCost is what a line of the log spends, in instructions, besides one for each of its bytes.
	logCost = 900
	// colourCodeCost is spent for each character that may start a colour code.
	colourCodeCost = 16

	maxLineBytes = 64 << 10
)

// colourCodes are ANSI's colours and cursor moves, and FiveM's colours.
var colourCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|\^[0-9]`)

func defineLog(a API) {
	a.Define(logAt(zap.InfoLevel), "print")
	a.Define(logAt(zap.DebugLevel), "Open77.log.debug", "Citizen.Trace")
	a.Define(logAt(zap.InfoLevel), "Open77.log.info")
	a.Define(logAt(zap.WarnLevel), "Open77.log.warn", "warn")
	a.Define(logAt(zap.ErrorLevel), "Open77.log.error")
}

// logAt makes a Lua function that logs its arguments at a level, joined as print joins them.
func logAt(level zapcore.Level) rt.GoFunction {
	return func(t *rt.Thread) int {
		i := engine.InstanceOf(t)
		if !i.Log.Core().Enabled(level) {
			return 0
		}
		line := lualib.Printed(t)
		t.Charge(logCost + min(len(line), maxLineBytes))
		t.Charge(colourCodeCost * (strings.Count(line, "^") + strings.Count(line, "\x1b")))
		writeLog(i, level, line)
		return 0
	}
}

// writeLog logs a script's line, cut to the limit and without colour codes.
func writeLog(i *engine.Instance, level zapcore.Level, line string) {
	if len(line) > maxLineBytes {
		line = text.Truncate(line, maxLineBytes) + "... (cut)"
	}
	if strings.ContainsAny(line, "\x1b^") {
		line = colourCodes.ReplaceAllString(line, "")
	}
	i.Log.Log(level, strings.TrimSuffix(line, "\n"), logs.Printed())
}
