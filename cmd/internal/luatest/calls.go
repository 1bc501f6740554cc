package luatest

import (
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// call is one call of an export or of a namespace's function, as a test sees it.
type call struct {
	From, Name string
	Args       []rt.Value

	resource, namespace string
}

// maxCalls bounds the record of a case that runs for long. Its older half goes first.
const maxCalls = 200_000

func (s *Session) noteCall(made engine.ExportCall) {
	limits := copyLimits
	limits.Substitute = func(v rt.Value) (rt.Value, bool) { return rt.String("(" + rt.TypeName(v) + ")"), true }
	args, _ := rt.Copy(made.Args, limits) // They have just been copied within lower limits.
	if len(s.calls) == maxCalls {
		s.calls = slices.Delete(s.calls, 0, maxCalls/2)
	}
	s.calls = append(s.calls, call{made.Caller.Name(), made.Name, args, made.Provider.Name(), made.Provider.Namespace()})
}

// callsOf lists the calls of a namespace or a resource. A target that is neither is
// an error, since a test that expects no calls would otherwise pass on a misspelling.
func (s *Session) callsOf(target string, name *string) (calls []call, err error) {
	if h := s.host(); h.Provider(target) == nil {
		_, err = h.FindResource(target)
	}
	for _, c := range s.calls {
		if (c.resource == target || c.namespace == target) && (name == nil || c.Name == *name) {
			c.Args = rt.Clone(c.Args)
			calls = append(calls, c)
		}
	}
	if len(calls) > 0 {
		return calls, nil
	}
	return nil, err
}
