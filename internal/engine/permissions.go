package engine

import (
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/storage"
)

// permissionRecord is what a resource's manifest declared when it last ran. It is stored, and outlives the
// resource's folder, so that a gain is noticed by whichever way the new code arrives.
type permissionRecord struct {
	// Held has the permissions of the last generation that started, sorted.
	Held []string `json:"held"`
	// Gained has those of Held that came with an update, and that no operator has accepted.
	Gained []string `json:"gained"`
}

// permissionRecords returns the table of records, by the resource's name.
func (h *Host) permissionRecords() *storage.Table[permissionRecord] {
	return storage.OpenTable(h.Store, "permissions", storage.JSON[permissionRecord]())
}

// notePermissions records the permissions of a generation that has started, and warns of each that the last one
// lacked. A resource's first start gains nothing, and neither does bundled code, which comes with the program.
func (h *Host) notePermissions(i *Instance) {
	records := h.permissionRecords()
	last, hasRun := records.Get(i.Name())
	next := permissionRecord{Held: slices.Compact(slices.Sorted(slices.Values(i.permissions)))}
	if hasRun && slices.Equal(last.Held, next.Held) {
		return
	}

	if hasRun && !i.bundle.BuiltIn {
		var added []string
		for _, permission := range next.Held {
			_, wasHeld := slices.BinarySearch(last.Held, permission)
			_, wasGained := slices.BinarySearch(last.Gained, permission)
			if !wasHeld {
				added = append(added, permission)
			}
			if !wasHeld || wasGained {
				next.Gained = append(next.Gained, permission)
			}
		}
		if len(added) > 0 {
			i.Log.Warn("its manifest has gained permissions: " + strings.Join(added, ", "))
		}
	}
	records.Set(i.Name(), next)
}

// GainedPermissions lists, sorted, the permissions that a resource has gained and no operator has accepted.
func (h *Host) GainedPermissions(r *Resource) []string {
	record, _ := h.permissionRecords().Get(r.Name)
	return record.Gained
}

// AcceptPermissions notes that an operator has seen a resource's GainedPermissions, and returns them.
func (h *Host) AcceptPermissions(r *Resource) (accepted []string) {
	records := h.permissionRecords()
	record, _ := records.Get(r.Name)
	if len(record.Gained) > 0 {
		records.Set(r.Name, permissionRecord{Held: record.Held})
		h.resourceLog(r.Name).Info("an operator accepted its permissions " + strings.Join(record.Gained, ", "))
	}
	return record.Gained
}
