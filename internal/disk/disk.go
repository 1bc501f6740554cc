// Package disk has the file operations that differ between operating systems, or between kinds of disk.
//
// On Windows a junction is a link, and an open file can keep others from renaming or removing it. On any system, a
// disk may have no hard links. With this package the rest of the host can treat all of them alike.
package disk

import (
	"io/fs"
	"os"
	"path/filepath"
)

// MayBeLink reports whether a mode is that of a symbolic link, or could be that of a junction. Go reports a
// junction as an irregular file, and not as a link or a folder.
func MayBeLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// Kind returns the type of the file at a path, whose mode is known from a listing or from Lstat. A junction has the
// type fs.ModeSymlink. Any other irregular file, such as one that a cloud service keeps, is a plain file or folder.
func Kind(name string, mode fs.FileMode) fs.FileMode {
	if mode&fs.ModeIrregular != 0 {
		if _, err := os.Readlink(name); err == nil {
			return fs.ModeSymlink
		}
	}
	return mode.Type() &^ fs.ModeIrregular
}

// Followed is Kind for the result of Stat, which has followed any link.
func Followed(info fs.FileInfo) fs.FileMode { return info.Mode().Type() &^ fs.ModeIrregular }

// RealPath returns an absolute path with no symbolic link or junction in the part of it that exists.
func RealPath(name string) string {
	if whole, err := filepath.Abs(name); err == nil {
		name = whole
	}
	if resolved, err := resolve(name); err == nil {
		return resolved
	}
	parent := filepath.Dir(name)
	if parent == name {
		return name
	}
	return filepath.Join(RealPath(parent), filepath.Base(name))
}

// CopyLink makes a link that leads where another does. The copy of a junction is a junction, since an ordinary user
// of Windows may not make symbolic links.
func CopyLink(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	if info, err := os.Lstat(from); err == nil && info.Mode()&fs.ModeIrregular != 0 {
		return copyJunction(from, to)
	}
	return os.Symlink(target, to)
}
