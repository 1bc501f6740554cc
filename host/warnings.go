package host

import (
	"errors"
	"fmt"
	"strings"

	rt "github.com/readyroom/readyroom/runtime"
)

// WarnOnce logs a warning unless this generation already has for the same topic.
func (i *Instance) WarnOnce(topic, format string, args ...any) {
	const maxTopics = 1024
	if !i.warned[topic] && len(i.warned) < maxTopics {
		i.warned[topic] = true
		i.Log.Warn(fmt.Sprintf(format, args...))
	}
}

// Advise implements runtime.Adviser, with one warning for each line.
func (i *Instance) Advise(at rt.Site, problem string) {
	i.WarnOnce("option "+at.String(), "%s: %s", at, problem)
}

// Dropped implements runtime.Adviser. It warns, once for each line, if the failure
// is the script's own fault. Others are part of an ordinary day, such as a message
// to a player who has just left, and scripts rightly pass over them.
func (i *Instance) Dropped(at rt.Site, function string, failure error) {
	if blamesCaller(failure) {
		i.WarnOnce(at.String(), "%s: %s failed, and nothing looks at its result: %s", at, function, failure)
	}
}

// blamesCaller reports a failure that comes of a wrong value: one that has a
// cause besides its reason, or whose reason calls an argument invalid.
func blamesCaller(failure error) bool {
	reason, _ := errors.AsType[rt.Reason](failure)
	if failure.Error() != string(reason) {
		return true
	}
	return strings.HasPrefix(string(reason), "invalid_") && reason != ErrInvalidState && reason != ErrTarget
}
