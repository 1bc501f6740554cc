package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const (
	// deployRest is added to the quiet period of a deploy, whose files come with pauses between them.
	deployRest = time.Second
	// savePatience bounds, in quiet periods, how long a file that never rests delays a report.
	savePatience = 25
	// deployPatience bounds how long a deploy that reaches no further code delays a report.
	deployPatience = 5 * time.Minute
	// transferPatience is how long a file that rsync is receiving may lie untouched.
	transferPatience = 30 * time.Second
	// copiedPerLook is the growth of a new data folder that is taken for a copy, and not for a script's saves.
	copiedPerLook = 10
)

// transferName matches the name under which rsync receives a file.
var transferName = regexp.MustCompile(`^\..+\.[A-Za-z0-9]{6}$`)

// burst is the changes that are reported together. A save changes one Lua file that was there
// and still is. All else is a deploy, which is over only when nothing has arrived for a while.
type burst struct {
	quiet   time.Duration
	paths   map[string]bool // from the root
	deploy  bool
	changes int // counts the events that bear on it

	progressed time.Time // when the last path was added
	active     time.Time // when the last event came

	saved     string          // the file of a save, on disk
	arriving  map[string]bool // the files that were made in it and are no code, on disk
	transfers map[string]bool // those of them that rsync has yet to rename
	data      map[string]int  // the data folders that were made in it, with their number of entries
}

func newBurst(quiet time.Duration) *burst {
	return &burst{
		quiet: quiet, paths: map[string]bool{},
		arriving: map[string]bool{}, transfers: map[string]bool{}, data: map[string]int{},
	}
}

func (b *burst) touch() {
	b.changes++
	b.active = time.Now()
}

func (b *burst) add(fromRoot string) {
	b.touch()
	if !b.paths[fromRoot] {
		b.paths[fromRoot] = true
		b.progressed = b.active
	}
}

// save takes a change to a Lua file.
func (b *burst) save(fromRoot string, wasThere bool, onDisk string) {
	if !b.paths[fromRoot] && (!wasThere || len(b.paths) > 0) {
		b.deploy = true
	}
	b.saved = onDisk
	b.add(fromRoot)
}

// folder takes a folder that came, went or was replaced.
func (b *burst) folder(fromRoot string) {
	b.deploy = true
	b.add(fromRoot)
}

// otherFile takes a change to a file that is no code. While one arrives, a deploy is not over.
func (b *burst) otherFile(onDisk string, created bool) {
	if created && transferName.MatchString(filepath.Base(onDisk)) {
		b.transfers[onDisk] = true
		b.deploy = true
	}
	if created && b.deploy {
		b.arriving[onDisk] = true
	}
	if b.arriving[onDisk] {
		b.touch()
	}
}

// dataArrived takes a new data folder. That is not watched, so it is counted to see whether it is still being copied.
func (b *burst) dataArrived(onDisk string) {
	if b.deploy {
		b.data[onDisk] = 0
	}
}

func (b *burst) deadline() time.Time {
	if b.deploy {
		return b.progressed.Add(deployPatience)
	}
	return b.progressed.Add(savePatience * b.quiet)
}

func (b *burst) isOverdue() bool { return len(b.paths) > 0 && !time.Now().Before(b.deadline()) }

// remaining gives the time until the burst may be over.
func (b *burst) remaining() time.Duration {
	rest := b.quiet
	if b.deploy {
		rest += deployRest
	}
	if len(b.paths) == 0 {
		return transferPatience
	}
	return min(time.Until(b.active.Add(rest)), time.Until(b.deadline()))
}

// isOver is asked when the remaining time has passed. It extends a burst whose files are still arriving.
func (b *burst) isOver() bool {
	if b.isOverdue() {
		return true
	}
	if !b.deploy {
		_, err := os.Lstat(b.saved)
		b.deploy = err != nil
		return !b.deploy
	}
	if b.isTransferring() || b.isDataGrowing() {
		b.active = time.Now()
		return false
	}
	return true
}

func (b *burst) isTransferring() bool {
	for name := range b.transfers {
		// Until a file is whole, rsync lets only its owner read it. That tells it from one such as .env.sample.
		info, err := os.Lstat(name)
		if err == nil && info.Mode().Perm()&0o077 == 0 && time.Since(info.ModTime()) < transferPatience {
			return true
		}
		delete(b.transfers, name)
	}
	return false
}

func (b *burst) isDataGrowing() (growing bool) {
	for folder, before := range b.data {
		count := 0
		_ = filepath.WalkDir(folder, func(string, fs.DirEntry, error) error {
			count++
			return nil
		})
		b.data[folder] = count
		growing = growing || count-before >= copiedPerLook
	}
	return growing
}
