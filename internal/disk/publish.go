package disk

import (
	"errors"
	"io/fs"
	"os"
)

// Publish gives a finished draft its name, in one step. If the name is taken, it changes nothing and returns an
// error that matches fs.ErrExist. The caller removes the draft, which may still be there in either case.
func Publish(draft, name string) error {
	return publishBy(draft, name, os.Link, renameNew)
}

// publishBy tries each method until one works or finds the name taken. Disks have no common error for a method that
// they lack, so any other failure leads to the next method.
func publishBy(draft, name string, methods ...func(draft, name string) error) (err error) {
	for _, method := range methods {
		err = method(draft, name)
		if err == nil || errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return err
}

// renameError adds the paths to an error from the system, which may be nil.
func renameError(from, to string, err error) error {
	if err == nil {
		return nil
	}
	return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
}
