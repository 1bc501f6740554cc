package text_test

import (
	"slices"
	"testing"

	"github.com/readyroom/readyroom/internal/text"
)

func areAlike(a, b string) bool {
	keys := text.NameKeys(b)
	return slices.ContainsFunc(text.NameKeys(a), func(key string) bool { return slices.Contains(keys, key) })
}

func TestLookAlikeNamesShareAKey(t *testing.T) {
	forms := map[string][]string{
		"Alice": {
			"ALICE", "alIce", "AIice", "A1ice", "Ａｌｉｃｅ", "𝐀𝐥𝐢𝐜𝐞", "A l i c e", "Al\u200bice", "Alice\u3164",
			"Alice\u2800", "Alice\ufe0f", "\u0410lic\u0435", "\u0391LICE", "Ali\u00adce", "Alice\U000e0041",
		},
		"José":     {"Jose\u0301", "JOSÉ", "J0sé"},
		"Strauß":   {"STRAUSS"},
		"Οδυσσέας": {"ΟΔΥΣΣΈΑΣ"},
		"Вера":     {"вера", "Bepa"},
	}
	for name, others := range forms {
		for _, other := range others {
			if !areAlike(name, other) {
				t.Errorf("%+q passes for %q", other, name)
			}
		}
	}
}

func TestRealNamesAreVisibleAndDistinct(t *testing.T) {
	names := []string{
		"Ian", "Lan", "Ali", "All", "José", "Jose", "राम", "रमा", "李明", "김민수", "さとう", "さどう", "محمد",
		"علی\u200cرضا", "שרה", "น้ำ", "Ваня", "👩\u200d🚀", "👩\u200d🔬", "❤\ufe0f", "⠁⠙⠁", "^_^", "7",
	}
	for n, name := range names {
		if !text.IsVisible(name) {
			t.Errorf("%q counts as invisible", name)
		}
		for _, other := range names[:n] {
			if areAlike(name, other) {
				t.Errorf("%q counts as %q", name, other)
			}
		}
	}
}
