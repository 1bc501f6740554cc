//go:build !linux && !darwin && !windows

package disk

import "errors"

// renameExclusive fails, since this system has no rename that refuses to replace a file.
func renameExclusive(from, to string) error { return renameError(from, to, errors.ErrUnsupported) }
