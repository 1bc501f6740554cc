package engine_test

import (
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
)

func TestChatIsLimitedInCharacters(t *testing.T) {
	h := setup.Start(t, files{"r": `RegisterCommand("note", function(_, args) print(utf8.len(args[1])) end)`})
	ada := h.Join("ada")
	for _, character := range []string{"a", "あ", "😀"} {
		full := strings.Repeat(character, 256)
		shown := `..."text":"` + full + `","playerId":1}]`
		ada.Say(full)
		hosttest.ExpectLines(t, ada.Received("chat:addMessage"), shown)
		ada.Say(full + character)
		hosttest.ExpectLines(t, ada.Received("chat:addMessage"), shown, "...Your line was cut to 256 characters...")

		ada.Say("/note " + strings.Repeat(character, 250))
		ada.Emit(`["open77:command:execute", "note", "` + full + `"]`)
		ada.Say("/note " + strings.Repeat(character, 251))
		h.Expect("r: 250", "r: 256")
		hosttest.ExpectLines(t, ada.Received("chat:addMessage"), "...A command has at most 256 characters...")
	}
}
