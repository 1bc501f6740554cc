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
	logCost        = 900 // in instructions
	colourCodeCost = 16
	maxLineBytes   = 64 << 10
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

func logAt(level zapcore.Level) rt.GoFunction {
	return func(t *rt.Thread) int {
		if i := engine.InstanceOf(t); i.Log.Core().Enabled(level) {
			line := lualib.Printed(t)
			t.Charge(logCost + min(len(line), maxLineBytes))
			t.Charge(colourCodeCost * (strings.Count(line, "^") + strings.Count(line, "\x1b")))
			writeLog(i, level, line)
		}
		return 0
	}
}

func writeLog(i *engine.Instance, level zapcore.Level, line string) {
	if len(line) > maxLineBytes {
		line = text.Truncate(line, maxLineBytes) + "... (cut)"
	}
	if strings.ContainsAny(line, "\x1b^") {
		line = colourCodes.ReplaceAllString(line, "")
	}
	i.Log.Log(level, strings.TrimSuffix(line, "\n"), logs.Printed())
}
