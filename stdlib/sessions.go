package stdlib

import (
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const readsHistory = "players.identity.history"

func defineSessions(a API) {
	a.Define(getterWithReason(pingOf), "Open77.players.ping", "GetPlayerPing")
	a.Define(getterWithReason(sessionStats), "Open77.players.sessionStats")
	a.Define(getterWithReason(timeOnline), "GetPlayerTimeOnline")
	a.Define(getterWithReason(positionAge), "GetPlayerLastMsg")
	a.Needing(readsHistory).Define(lastSeen, "Open77.players.lastSeen")
	a.Needing("players.locale.read").Define(getterWithReason(localeOf), "Open77.players.locale", "GetPlayerLocale")
}

func pingOf(_ *engine.Instance, p *engine.Player) (int64, error) {
	ping := p.Ping()
	if ping == 0 {
		return 0, rt.Reason("ping_unavailable")
	}
	return ping.Milliseconds(), nil
}

func timeOnline(_ *engine.Instance, p *engine.Player) (int64, error) {
	return p.TimeOnline().Milliseconds(), nil
}

func positionAge(_ *engine.Instance, p *engine.Player) (int, error) {
	if !p.HasPosition() {
		return 0, rt.Reason("no_packet_yet")
	}
	return positionAgeMs(p), nil
}

// visitRow is a result of sessionStats or lastSeen, each of which fills in what it knows.
type visitRow struct {
	UserID      string `lua:"userId"`
	Name        string `lua:",omitzero"`
	Online      *bool
	LastSeenUtc string

	PlayerID       int    `lua:"playerId,omitzero"`
	ConnectedAtUtc string `lua:",omitzero"`
	SessionSeconds *float64

	FirstSeenUtc, PreviousSeenUtc string `lua:",omitzero"`
	JoinCount                     int    `lua:",omitzero"`
	TotalPlaySeconds              *float64
}

func (row *visitRow) addSession(p *engine.Player) {
	row.PlayerID = p.ID
	row.ConnectedAtUtc = timestamp(p.JoinedAt)
	row.SessionSeconds = new(p.TimeOnline().Seconds())
}

func (row *visitRow) addHistory(history engine.History) {
	row.FirstSeenUtc = timestamp(history.FirstSeen)
	if !history.PreviousSeen.IsZero() {
		row.PreviousSeenUtc = timestamp(history.PreviousSeen)
	}
	row.JoinCount = history.Joins
	row.TotalPlaySeconds = &history.PlaySeconds
}

func sessionStats(i *engine.Instance, p *engine.Player) (*visitRow, error) {
	row := &visitRow{UserID: p.Identifier, LastSeenUtc: timestamp(i.Host.Now())}
	row.addSession(p)
	if i.Allowed(readsHistory) {
		row.addHistory(p.History())
	}
	return row, nil
}

func lastSeen(i *engine.Instance, given rt.Value) (*visitRow, error) {
	identifier, isString := given.Text()
	if !isString || engine.CheckIdentifier(identifier) != nil {
		return nil, rt.Reason("invalid_identifier")
	}
	history, p, known := i.Host.HistoryOf(identifier)
	if !known {
		return nil, rt.Reason("identity_unknown")
	}

	row := &visitRow{UserID: identifier, Name: history.Name, LastSeenUtc: timestamp(history.LastSeen)}
	row.Online = new(p != nil)
	row.addHistory(history)
	if p != nil {
		row.addSession(p)
	}
	return row, nil
}

// localeRow is the result of Open77.players.locale.
type localeRow struct {
	Code, GameLanguage, VoiceLanguage, Subtitles, Chromium string
	Revision                                               int
	AgeMs                                                  int64
}

func localeOf(i *engine.Instance, p *engine.Player) (*localeRow, error) {
	locale := p.Locale
	if locale.Revision == 0 {
		return nil, rt.Reason("not_reported")
	}
	return &localeRow{
		Code:          locale.Code,
		GameLanguage:  locale.GameLanguage,
		VoiceLanguage: locale.VoiceLanguage,
		Subtitles:     locale.Subtitles,
		Chromium:      locale.Chromium,
		Revision:      locale.Revision,
		AgeMs:         (i.Host.Loop.Now() - locale.ReportedAt).Milliseconds(),
	}, nil
}
