package disk

import "golang.org/x/sys/unix"

// renameExclusive renames a file unless the new name is taken.
func renameExclusive(from, to string) error {
	return renameError(from, to, unix.RenamexNp(from, to, unix.RENAME_EXCL))
}
