package hosttest_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/stdlib"
)

func TestAHoldTimesOut(t *testing.T) {
	setup := hosttest.Setup{Modules: []host.Module{stdlib.Install}}
	h := setup.Start(t, hosttest.Files{"door": `
		Open77.ready.participate({ timeoutMs = 1000 })
		AddEventHandler("onPlayerReady", function(id, why) print(why) end)`})

	h.Join("Ada")
	h.Advance(time.Second)
	h.Expect("WRN door: hold on player 1 ... timed out after 1s", "door: timeout:door")
}

// firstBlock returns the first block of code in a language from a page of the manual.
func firstBlock(t *testing.T, page, language string) string {
	text, err := os.ReadFile("../../" + page)
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(string(text))[1]
}

func TestTheTestInContributingIsTheOneAbove(t *testing.T) {
	source, err := os.ReadFile("hosttest_test.go")
	if err != nil || !strings.Contains(string(source), firstBlock(t, "CONTRIBUTING.md", "go")) {
		t.Errorf("CONTRIBUTING.md shows a test that this file does not have (%v)", err)
	}
}

func TestTheResourceOfTheReadme(t *testing.T) {
	setup := hosttest.Setup{Modules: []host.Module{stdlib.Install}}
	h := setup.Start(t, hosttest.Files{"rules": firstBlock(t, "README.md", "lua")})

	ada := h.Join("Ada")
	hosttest.ExpectLines(t, ada.Received("chat:"), `["chat:addMessage",...Type /accept to play."}]`)
	if ada.IsReady() {
		t.Fatal("Ada is not held")
	}
	ada.Say("/accept")
	if !ada.IsReady() {
		t.Fatal("Ada is still held")
	}
	h.Expect()
}
