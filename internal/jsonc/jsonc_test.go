package jsonc_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/jsonc"
)

func FuzzDecode(f *testing.F) {
	f.Add(`{"network": {"maximumPlayers": 3, "tls": {}}, /* c */ "resources": {"load": ["a",]}} // end`)
	f.Add("{\n\"network\": [1, {\"a\": \"\\q\"}]}")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = jsonc.Value("f", []byte(text), 1<<20, nil) // it must not panic
		err := jsonc.Decode("f", []byte(text), new(config.Default()))
		lines := 2 + strings.Count(text, "\n") + strings.Count(text, "\r")
		fault, placed := errors.AsType[*jsonc.Error](err)
		if err != nil && (!placed || fault.Line < 1 || fault.Line > lines) {
			t.Fatalf("%q gives an error without its place: %v", text, err)
		}
	})
}

func TestDeepNestingIsNamedAsTheFault(t *testing.T) {
	for _, depth := range []int{65, 20000} {
		_, err := jsonc.Value("f", []byte(strings.Repeat("[", depth)+strings.Repeat("]", depth)), 1<<20, nil)
		if err == nil || !strings.HasSuffix(err.Error(), "nested over 64 deep") {
			t.Errorf("%d deep: %.100v", depth, err)
		}
	}
}

func TestAnyLineEndingEndsAComment(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		settings := config.Default()
		text := "{ // closed" + ending + `"network": {"allowGuests": false}` + "\n}"
		if err := jsonc.Decode("f", []byte(text), &settings); err != nil || settings.Network.AllowGuests {
			t.Errorf("%q: guests are allowed: %v", ending, err)
		}
	}
}
