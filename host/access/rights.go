package access

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host/jsonc"
	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/runtime/text"
)

// GuestPrefix starts the identifier of every player who has no rights.
const GuestPrefix = "guest:"

// Grants are what one identifier has been given.
type Grants struct {
	Permissions []string `json:"permissions"`
	Roles       []string `json:"roles"`
}

// Rights are those of the owner's file, which the host never writes, and those
// that scripts have granted, which are stored.
type Rights struct {
	Granted *store.Table[Grants]
	// Path is the file that Reload reads, if any.
	Path string

	listed map[string]Grants
	roles  map[string][]string
}

// OpenRights reads the stored ones.
func OpenRights(s *store.Store) *Rights {
	return &Rights{Granted: store.OpenTable(s, "access/grants", store.JSON[Grants]())}
}

type aclFile struct {
	Version int `json:"version" range:"1,1"`
	Roles   []struct {
		Name        string   `json:"name"`
		Permissions []string `json:"permissions"`
	} `json:"roles"`
	Principals []struct {
		Name        string   `json:"name"`
		UserID      string   `json:"userId"`
		PublicKey   string   `json:"publicKey"` // Open77's; here the ticket proves who a player is
		Permissions []string `json:"permissions"`
		Roles       []string `json:"roles"`
	} `json:"principals"`
}

// Reload reads the file, which need not exist. After an error nothing has changed.
func (r *Rights) Reload() error {
	var file aclFile
	if err := jsonc.Load(r.Path, &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	listed, roles := map[string]Grants{}, map[string][]string{}
	for _, role := range file.Roles {
		roles[role.Name] = append(roles[role.Name], role.Permissions...)
	}
	for n, principal := range file.Principals {
		if principal.UserID == "" || strings.HasPrefix(principal.UserID, GuestPrefix) {
			return fmt.Errorf("%s: principals[%d].userId: give the identifier of a ticket; guests have no rights", r.Path, n)
		}
		for _, role := range principal.Roles {
			if _, known := roles[role]; !known {
				return fmt.Errorf("%s: principals[%d].roles: no role %q%s", r.Path, n, role, text.Suggest(role, slices.Sorted(maps.Keys(roles))))
			}
		}
		listed[principal.UserID] = listed[principal.UserID].with(Grants{principal.Permissions, principal.Roles})
	}
	r.listed, r.roles = listed, roles
	return nil
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func (g Grants) with(more Grants) Grants {
	return Grants{union(g.Permissions, more.Permissions), union(g.Roles, more.Roles)}
}

// Of gives an identifier's roles, and its permissions with those of the roles.
func (r *Rights) Of(identifier string) (all Grants) {
	if strings.HasPrefix(identifier, GuestPrefix) {
		return all
	}
	granted, _ := r.Granted.Get(identifier)
	all = r.listed[identifier].with(granted)
	for _, role := range all.Roles {
		all.Permissions = union(all.Permissions, r.roles[role])
	}
	return all
}

// Listed gives what the file alone gives an identifier.
func (r *Rights) Listed(identifier string) Grants { return r.listed[identifier] }

// Role gives the permissions of a role of the file.
func (r *Rights) Role(name string) (permissions []string, known bool) {
	permissions, known = r.roles[name]
	return permissions, known
}

// Identifiers lists those that have anything.
func (r *Rights) Identifiers() []string {
	return union(slices.Collect(maps.Keys(r.listed)), r.Granted.Keys())
}

// Allows reports whether an identifier has a right.
func (r *Rights) Allows(identifier, right string) bool {
	return slices.ContainsFunc(r.Of(identifier).Permissions, func(pattern string) bool { return Covers(pattern, right) })
}

// Covers reports whether a pattern, which may be * or end in .*, includes a right.
// Letter case does not matter.
func Covers(pattern, right string) bool {
	pattern, right = strings.ToLower(pattern), strings.ToLower(right)
	return pattern == "*" || pattern == right || strings.HasSuffix(pattern, ".*") && strings.HasPrefix(right, pattern[:len(pattern)-1])
}
