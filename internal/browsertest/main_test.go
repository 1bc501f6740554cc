// Package browsertest tests the web page in a real Chromium, against the real readyroom command.
//
// It is a module of its own, so that programs that import Readyroom do not depend on chromedp.
// TestThePageInABrowser in cmd/readyroom runs it as part of the main module's tests.
// After a change to the main module's requirements, run go mod tidy here too.
package browsertest

import (
	"flag"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/readyroom/readyroom/cmd/cli"
)

var update = flag.Bool("update", false, "rewrite the screenshots in the docs")

// TestMain puts this test binary on PATH as readyroom.
func TestMain(m *testing.M) {
	readyroom := func() { cli.Main(cli.Options{}) }
	testscript.Main(m, map[string]func(){"readyroom": readyroom})
}
