package engine

import (
	"regexp"
	"time"

	rt "github.com/readyroom/readyroom/runtime"
)

var languageCode = regexp.MustCompile(`^[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8}){0,3}$`)

// Locale is the languages that a player's client says it runs in. Nothing proves them.
type Locale struct {
	// Code is a BCP 47 tag, such as "pt-BR".
	Code string
	// These are the tags for parts of the game. Each is "" if the client did not report it.
	GameLanguage, VoiceLanguage, Subtitles, Chromium string

	// Revision counts the reports, and so is 0 before the first.
	Revision int
	// ReportedAt is the loop's time of the latest report.
	ReportedAt time.Duration
}

// reportLocale takes the arguments of a client's open77:session:locale. It
// ignores a report without a code, and any field that is not a language code.
func (p *Player) reportLocale(args []rt.Value) {
	if len(args) == 0 {
		return
	}
	report, isTable := rt.AsTable(args[0])
	if !isTable {
		return
	}
	language := func(field string) string {
		code, _ := rt.AsString(report.Field(field))
		return languageCode.FindString(code)
	}
	if language("code") == "" {
		return
	}
	p.Locale = Locale{
		Code:          language("code"),
		GameLanguage:  language("gameLanguage"),
		VoiceLanguage: language("voiceLanguage"),
		Subtitles:     language("subtitles"),
		Chromium:      language("chromium"),
		Revision:      p.Locale.Revision + 1,
		ReportedAt:    p.host.Loop.Now(),
	}
}
