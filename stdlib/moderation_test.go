package stdlib_test

import (
	"testing"
	"time"

	"github.com/readyroom/readyroom/host"
)

const auditor = `for _, name in ipairs({"playerKicked", "playerBanned", "announcement"}) do
	AddEventHandler("open77:admin:" .. name, function(id, ...) print(name, GetPlayerName(tonumber(id) or 99) or id, ...) end)
end`

func TestResourcesHearOfModerationWhileThePlayerIsStillKnown(t *testing.T) {
	h := setup.Start(t, files{"audit": auditor})
	h.Join("ada")
	h.Join("bob")
	typeLines(t, h, "say hello\nkick 1 rude", "...hello", "kicked player 1")
	h.Act(func() {
		h.AnnounceBan("nobody", 0, host.ByResource)
		h.AnnounceBan("bob", 1500*time.Millisecond, host.ByResource)
	})
	h.Expect("audit: announcement hello", "audit: playerKicked ada warden", "audit: playerBanned bob resource 2")
}
