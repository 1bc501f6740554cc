package disk

import (
	"os"
	"time"
)

const (
	// BriefWait is long enough for an editor or a virus scanner to finish with a file. It is short because Windows
	// reports a lack of permission with the same error, and no wait mends that.
	BriefWait = 200 * time.Millisecond

	// retryPause does not grow, so that the attempts find the short gaps that a busy reader leaves.
	retryPause = time.Millisecond
)

// Retry repeats an operation for up to a time, while it fails because a file is open elsewhere. That happens only
// on Windows. Even if all readers use Open, a folder there cannot be renamed while a file in it is open, and on
// some disks an open file cannot be replaced.
func Retry(limit time.Duration, operation func() error) error {
	return retryWhile(isInUse, limit, operation)
}

func retryWhile(isTemporary func(error) bool, limit time.Duration, operation func() error) error {
	deadline := time.Now().Add(limit)
	for {
		err := operation()
		if err == nil || !isTemporary(err) || !time.Now().Before(deadline) {
			return err
		}
		time.Sleep(retryPause)
	}
}

// Rename is os.Rename, but waits briefly for a file that is open elsewhere.
func Rename(from, to string) error {
	return Retry(BriefWait, func() error { return os.Rename(from, to) })
}
