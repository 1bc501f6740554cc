package disk

import "golang.org/x/sys/unix"

// renameExclusive renames a file unless the new name is taken.
func renameExclusive(from, to string) error {
	return renameError(from, to, unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE))
}
