package stdlib

import (
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/access"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	grantPermission = "acl.grant:"
	maxGrantsEach   = 256
	maxRightBytes   = 128
)

func defineACL(a api) {
	a.needing("acl.read").define(func(i *host.Instance, id int, right string) bool {
		p := i.Host.Player(id)
		return id == consoleID || p != nil && i.Host.Rights.Allows(p.Identifier, right)
	}, "Open77.acl.isAllowed", "IsPlayerAceAllowed")
	a.needing("acl.read").define(func(i *host.Instance, id int) []string {
		if p := i.Host.Player(id); p != nil {
			return i.Host.Rights.Of(p.Identifier).Roles
		}
		return nil
	}, "Open77.acl.roles")
	a.define(granting(true, false), "Open77.acl.grant")
	a.define(granting(false, false), "Open77.acl.revoke")
	a.define(granting(true, true), "Open77.acl.addRole")
	a.define(granting(false, true), "Open77.acl.removeRole")
}

// mayGrant refuses unless the manifest has an acl.grant: pattern that covers each right.
func mayGrant(t *rt.Thread, i *host.Instance, rights ...string) error {
	for _, right := range rights {
		if !slices.ContainsFunc(i.Permissions(), func(permission string) bool {
			pattern, grants := strings.CutPrefix(permission, grantPermission)
			return grants && access.Covers(pattern, right)
		}) {
			return i.Require(t.Site(), grantPermission+right)
		}
	}
	return nil
}

// granting makes a function that adds or removes one of a user's rights or roles.
func granting(add, isRole bool) any {
	listOf := func(grants *access.Grants) *[]string {
		if isRole {
			return &grants.Roles
		}
		return &grants.Permissions
	}
	return func(t *rt.Thread, i *host.Instance, user, name string) error {
		rights, concerned := i.Host.Rights, []string{name}
		if t.Charge(1000); name == "" || len(name) > maxRightBytes {
			return host.ErrArgument
		}
		if isRole {
			permissions, known := rights.Role(name)
			if !known {
				return rt.Reason("unknown_role")
			}
			if concerned = permissions; len(permissions) == 0 {
				concerned = []string{"role." + name}
			}
		}
		grants, _ := rights.Granted.Get(user)
		list := listOf(&grants)
		switch denied, unfit := mayGrant(t, i, concerned...), mayList(i, user); {
		case denied != nil:
			return denied
		case add && unfit != nil:
			return unfit
		case strings.HasPrefix(user, host.GuestPrefix):
			return rt.Reason("guests_have_no_rights")
		case add && len(*list) >= maxGrantsEach:
			return errAccessLimit
		case !add && slices.Contains(*listOf(new(rights.Listed(user))), name):
			return rt.Reason("granted_by_file")
		}
		if *list = slices.DeleteFunc(slices.Clone(*list), func(other string) bool { return other == name }); add {
			*list = append(*list, name)
		}
		if rights.Granted.Set(user, grants); len(grants.Permissions)+len(grants.Roles) == 0 {
			rights.Granted.Delete(user)
		}
		i.Effect(func() { i.Host.Emit("onAclChanged", user) })
		return nil
	}
}
