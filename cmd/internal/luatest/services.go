package luatest

import (
	"github.com/readyroom/readyroom/cmd/internal/rig"
	rt "github.com/readyroom/readyroom/runtime"
)

func (s *Session) scriptSQL(text string, answer rig.Answer) {
	s.current().ScriptSQL(scripted(text, answer))
}

func (s *Session) scriptHTTP(text string, answer rig.Answer) {
	s.current().ScriptHTTP(scripted(text, answer))
}

// scripted returns an answer for the requests that contain some text, with values that the test's VM does not share.
func scripted(text string, answer rig.Answer) rig.Answer {
	rows, err := rt.Copy(answer.Rows, copyLimits)
	if err != nil {
		raise("rows: %s", err)
	}
	result, err := rt.Copy([]rt.Value{answer.Result}, copyLimits)
	if err != nil {
		raise("result: %s", err)
	}
	answer.Rows = rows
	answer.Result = result[0]
	answer.Text = text
	return answer
}

func (s *Session) slow(ms float64) { s.current().Delay = duration(ms) }

func (s *Session) outage(failing bool) { s.current().Outage = failing }

func (s *Session) queries() (rows []map[string]any) {
	for _, statement := range s.host().Queries {
		rows = append(rows, map[string]any{"sql": statement.SQL, "values": statement.Args})
	}
	return rows
}

func (s *Session) requests() any { return s.host().Requests }
