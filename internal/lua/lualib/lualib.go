// Package lualib has the parts of Lua 5.4's standard library that reach outside a VM, and that
// runtime.StandardLibrary therefore leaves out.
//
// OpenOS adds the functions of os that read a clock, and Printed formats the arguments of a print
// function. Script runs a program on its own, with print, load, require and files as well.
// CompileLine and LineHooks serve the tools that evaluate typed code and measure coverage.
package lualib

import (
	"strings"

	rt "github.com/readyroom/readyroom/runtime"
)

// Printed returns the arguments of the running Go function as `print` shows them, joined by tabs.
func Printed(t *rt.Thread) string {
	var line strings.Builder
	for i := range t.ArgCount() {
		if i > 0 {
			line.WriteByte('\t')
		}
		part := t.ToString(t.Arg(i + 1))
		t.CheckResult(line.Len() + len(part))
		line.WriteString(part)
	}
	t.ChargeBytes(line.Len())
	return line.String()
}

// returnString charges for text that was just built, and pushes it as one result.
func returnString(t *rt.Thread, text string) int {
	t.AllocateString(len(text))
	return t.Return(rt.String(text))
}
