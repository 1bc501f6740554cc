package annotations

import "strings"

// Permissions returns each NAME that some descriptions mention in the words "permission `NAME`". That is how
// a module tells of a permission that its Go code checks for itself. Names with a pattern are left out.
func Permissions(descriptions []string) (names []string) {
	for _, description := range descriptions {
		for _, rest := range strings.Split(description, "permission `")[1:] {
			name, _, isClosed := strings.Cut(rest, "`")
			if isClosed && name != "" && !strings.ContainsAny(name, ":\"\\\n ") {
				names = append(names, name)
			}
		}
	}
	return names
}

// MentionsEvent reports whether some descriptions have an event's name as `NAME` or `NAME(arguments)`.
func MentionsEvent(descriptions []string, event string) bool {
	for _, description := range descriptions {
		if strings.Contains(description, "`"+event+"`") || strings.Contains(description, "`"+event+"(") {
			return true
		}
	}
	return false
}
