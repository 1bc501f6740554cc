package access

import (
	"regexp"
	"strings"
)

// MaxNameBytes is the longest name of a right or a role.
const MaxNameBytes = 128

var nameForm = regexp.MustCompile(`^[^\s\p{Cc}*]+$`)

// IsName reports whether a text can name one right or one role.
func IsName(text string) bool { return len(text) <= MaxNameBytes && nameForm.MatchString(text) }

// IsPattern reports whether a text is a right's name, such a name followed by .*, or a lone *.
func IsPattern(text string) bool { return text == "*" || IsName(strings.TrimSuffix(text, ".*")) }
