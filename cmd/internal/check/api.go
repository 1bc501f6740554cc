package check

import (
	"slices"
	"strings"
	"sync"

	"github.com/readyroom/readyroom/cmd/internal/annotations"
	"github.com/readyroom/readyroom/internal/apidoc"
)

// API is the Lua API that the checks compare resources with.
type API struct {
	*apidoc.Description
	// knownPermissions has the permissions of the API and of Open77, sorted.
	knownPermissions []string
	// types parses the API's annotations at its first call, since explore never needs them.
	types func() *annotations.Definitions
}

// NewAPI prepares the checks for an API. The result is safe for concurrent use.
func NewAPI(description *apidoc.Description) *API {
	permissions := slices.Concat(
		strings.Fields(open77Permissions),
		description.Permissions,
		annotations.Permissions(description.Topics),
	)
	slices.Sort(permissions)
	return &API{
		Description:      description,
		knownPermissions: slices.Compact(permissions),
		types: sync.OnceValue(func() *annotations.Definitions {
			return annotations.Read(description.Definitions())
		}),
	}
}
