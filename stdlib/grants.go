package stdlib

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxGrantsEach  = 256
	maxScriptRoles = 1024

	// What a change of rights spends, in instructions. Deleting a role also looks at every user with grants.
	aclChangeCost  = 1000
	roleHolderCost = 16

	errRole              = rt.Reason("invalid_role")
	errScope             = rt.Reason("scope_not_delegable")
	errNotDelegable      = rt.Reason("permission_not_delegable")
	errRoleExceedsScope  = rt.Reason("role_exceeds_scope")
	errRoleNotDefined    = rt.Reason("role_not_defined")
	errRoleReserved      = rt.Reason("role_reserved")
	errOperatorRole      = rt.Reason("role_defined_by_operator")
	errOperatorPrincipal = rt.Reason("operator_principal")
	errOperatorGrant     = rt.Reason("operator_grant")
	errNotGranted        = rt.Reason("not_granted")
	errNotDefined        = rt.Reason("not_defined")
	errGuest             = rt.Reason("guests_have_no_rights")
	errACLLimit          = rt.Reason("runtime_acl_limit")
	errACLStorage        = rt.Reason("acl_persistence_failed")
)

func defineGrants(a API) {
	a.Define(changeACL("grant", engine.GrantPermission, delegate.grant), "Open77.acl.grant")
	a.Define(changeACL("revoke", engine.GrantPermission, delegate.revoke), "Open77.acl.revoke")
	a.Define(changeACL("addRole", engine.GrantPermission, delegate.addRole), "Open77.acl.addRole")
	a.Define(changeACL("removeRole", engine.GrantPermission, delegate.removeRole), "Open77.acl.removeRole")
	a.Define(changeACL("definePermission", engine.DefinePermission, delegate.defineRole),
		"Open77.acl.definePermission")
}

// delegate is a resource that changes rights, within the patterns that its manifest delegates to it.
type delegate struct {
	thread *rt.Thread
	host   *engine.Host
	// instance is the resource's generation that makes the call.
	instance *engine.Instance
	// scope has the patterns, such as "job.*".
	scope []string
}

// changeACL makes a Lua function that applies a change, announces it as an operation, and returns `true` or
// `nil, reason`. The function needs a permission that starts with the capability.
func changeACL(operation, capability string, change func(d delegate, first, second rt.Value) error) any {
	return func(t *rt.Thread, i *engine.Instance, first, second rt.Value) (rt.Value, error) {
		t.Charge(aclChangeCost)
		scope, err := scopeOf(t, i, capability)
		if err != nil {
			return rt.Nil, err
		}
		if i.Host.Store.Refusal() != nil {
			return rt.Nil, errACLStorage
		}
		d := delegate{thread: t, host: i.Host, instance: i, scope: scope}
		if err := change(d, first, second); err != nil {
			return rt.Nil, err
		}
		i.Effect(func() { i.Host.Emit(wire.OnACLChanged, i.Host.Rights.NextRevision(), i.Name(), operation) })
		return rt.Bool(true), nil
	}
}

// scopeOf returns the patterns that the manifest delegates. A lone * counts for nothing, because only the
// operator can make an owner.
func scopeOf(t *rt.Thread, i *engine.Instance, capability string) (scope []string, err error) {
	for _, permission := range i.Permissions() {
		if pattern, found := strings.CutPrefix(permission, capability+":"); found && pattern != "*" {
			scope = append(scope, pattern)
		}
	}
	switch {
	case len(scope) > 0:
		return scope, nil
	case i.Allowed(capability + ":*"):
		err = fmt.Errorf("%w: %s:* delegates nothing, so name a prefix such as job.*", errScope, capability)
		return nil, noteCause(t, err)
	}
	_ = i.Require(t.Site(), capability+":PREFIX.*") // This is called only for its warning.
	return nil, rt.Reason("permission_denied:" + capability)
}

// logChange logs a change of rights under the resource's name. A load that fails undoes its changes, so the entry
// waits for the load to succeed.
func (d delegate) logChange(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	d.instance.Effect(func() { d.instance.Log.Info(message) })
}

// covers refuses, with the given reason, unless every right is within the scope.
func (d delegate) covers(refusal rt.Reason, rights ...string) error {
	for _, right := range rights {
		if !slices.ContainsFunc(d.scope, func(pattern string) bool { return access.Covers(pattern, right) }) {
			return fmt.Errorf("%w: the manifest does not delegate %s", refusal, right)
		}
	}
	return nil
}

// subject reads the id of a user whose rights a script may change.
func (d delegate) subject(id rt.Value) (string, error) {
	user, err := readUserID(id)
	switch {
	case err != nil:
		return "", err
	case strings.HasPrefix(user, engine.GuestPrefix):
		return "", errGuest
	case d.host.Rights.IsOperator(user):
		return "", errOperatorPrincipal
	}
	return user, nil
}

// right reads a right, or a pattern of them, that is within the scope.
func (d delegate) right(v rt.Value) (string, error) {
	pattern, _ := v.Text()
	if !access.IsPattern(pattern) {
		return "", refusalf(errRight, "it must be 1 to %d bytes with no space, and may end in .*", access.MaxNameBytes)
	}
	return pattern, d.covers(errNotDelegable, pattern)
}

func readRole(v rt.Value) (string, error) {
	role, _ := v.Text()
	switch {
	case !access.IsName(role):
		return "", errRole
	case access.IsReservedRole(role):
		return "", errRoleReserved
	}
	return role, nil
}

// role reads the name of a role, and refuses it unless all its rights are within the scope.
func (d delegate) role(v rt.Value) (string, error) {
	role, err := readRole(v)
	if err != nil {
		return "", err
	}
	rights, known := d.host.Rights.Role(role)
	if !known {
		return "", errRoleNotDefined
	}
	if len(rights) == 0 {
		// Scripts may trust the name alone, so a role without rights is not for everyone to hand out.
		rights = []string{"role." + role}
	}
	return role, d.covers(errRoleExceedsScope, rights...)
}

func (d delegate) grant(id, name rt.Value) error {
	user, userErr := d.subject(id)
	right, rightErr := d.right(name)
	if err := cmp.Or(rightErr, userErr); err != nil {
		return err
	}
	if err := d.add(user, access.Grants{Permissions: []string{right}}); err != nil {
		return err
	}
	d.logChange("granted the right %s to %q", right, user)
	return nil
}

func (d delegate) addRole(id, name rt.Value) error {
	user, userErr := d.subject(id)
	role, roleErr := d.role(name)
	if err := cmp.Or(roleErr, userErr); err != nil {
		return err
	}
	if err := d.add(user, access.Grants{Roles: []string{role}}); err != nil {
		return err
	}
	rights, _ := d.host.Rights.Role(role)
	d.logChange("granted the role %s to %q, with the rights %v", role, user, rights)
	return nil
}

// add grants a user more rights or roles, within the limits on each user and on the number of users.
func (d delegate) add(user string, more access.Grants) error {
	had, known := d.host.Rights.Granted.Get(user)
	grants := had.With(more)
	tooManyUsers := !known && accessListsAreFull(d.host)
	tooManyGrants := max(len(grants.Permissions), len(grants.Roles)) > maxGrantsEach
	if tooManyUsers || tooManyGrants {
		return errACLLimit
	}
	d.host.Rights.Granted.Set(user, grants)
	return nil
}

func (d delegate) revoke(id, name rt.Value) error {
	user, userErr := d.subject(id)
	right, rightErr := d.right(name)
	if err := cmp.Or(rightErr, userErr); err != nil {
		return err
	}
	rights := d.host.Rights
	if !rights.Revoke(user, right) {
		return removalError(rights.Listed(user).Allow(right))
	}
	d.logChange("revoked the right %s from %q", right, user)
	return nil
}

func (d delegate) removeRole(id, name rt.Value) error {
	user, userErr := d.subject(id)
	role, roleErr := d.role(name)
	if err := cmp.Or(roleErr, userErr); err != nil {
		return err
	}
	rights := d.host.Rights
	if !rights.RemoveRole(user, role) {
		return removalError(slices.Contains(rights.Listed(user).Roles, role))
	}
	d.logChange("revoked the role %s from %q", role, user)
	return nil
}

// removalError returns the reason why nothing was removed. inFile says that the operator's file grants the right or
// the role, which a script cannot change.
func removalError(inFile bool) error {
	if inFile {
		return errOperatorGrant
	}
	return errNotGranted
}

// defineRole sets what a script's role may do. Without rights it deletes the role.
func (d delegate) defineRole(name, list rt.Value) error {
	role, err := readRole(name)
	if err != nil {
		return err
	}
	rights := d.host.Rights
	if rights.IsListedRole(role) {
		return errOperatorRole
	}
	permissions, listErr := d.rightList(list)
	current, defined := rights.Defined.Get(role)
	if err := cmp.Or(listErr, d.covers(errNotDelegable, current...)); err != nil {
		return err
	}
	switch {
	case len(permissions) == 0 && !defined:
		return errNotDefined
	case len(permissions) == 0:
		d.thread.Charge(roleHolderCost * rights.Granted.Len())
		rights.DeleteRole(role)
		d.logChange("deleted the role %s", role)
	case !defined && rights.Defined.Len() >= maxScriptRoles:
		return errACLLimit
	default:
		rights.Defined.Set(role, permissions)
		d.logChange("defined the role %s, with the rights %v", role, permissions)
	}
	return nil
}

// rightList reads nil, one right, or a list of them.
func (d delegate) rightList(given rt.Value) (rights []string, err error) {
	items := []rt.Value{given}
	if list, isTable := rt.AsTable(given); isTable {
		for range list.Keyed() {
			// It would read as an empty list, and so delete the role.
			return nil, fmt.Errorf("%w: give a list, without keys", errRight)
		}
		items = list.Items()
	} else if rt.IsNil(given) {
		return nil, nil
	}
	if len(items) > maxGrantsEach {
		return nil, errACLLimit
	}
	for _, item := range items {
		right, err := d.right(item)
		if err != nil {
			return nil, err
		}
		rights = append(rights, right)
	}
	return rights, nil
}
