package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const (
	// deployQuiet is added to the quiet period of a deploy, whose files arrive with pauses between them.
	deployQuiet = time.Second
	// maxSavePeriods is how many quiet periods a file that keeps changing may delay a report.
	maxSavePeriods = 25
	// maxDeployDelay is how long a deploy may delay a report while it changes no further code.
	maxDeployDelay = 5 * time.Minute
	// transferTimeout is how long a file that rsync is receiving may lie untouched before it stops counting.
	transferTimeout = 30 * time.Second
	// minCopyGrowth is how many entries a new data folder must gain between two checks to count as being copied.
	// A script's own saves add fewer.
	minCopyGrowth = 10
)

// transferName matches the name under which rsync receives a file.
var transferName = regexp.MustCompile(`^\..+\.[A-Za-z0-9]{6}$`)

// burst is a set of changes that are reported together. It is a save if it changes one Lua file that was there and
// still is. Anything else is a deploy, which is over only when nothing has arrived for a while.
type burst struct {
	quiet    time.Duration   // how long a save must rest
	paths    map[string]bool // what has changed, by path from the root
	isDeploy bool
	changes  int // how many events have prolonged the burst

	lastNewPath time.Time
	lastEvent   time.Time

	// These have paths on disk.
	savedFile   string          // the file of a save
	arriving    map[string]bool // the files other than code that the deploy has created
	transfers   map[string]bool // the files that rsync has yet to rename
	dataFolders map[string]int  // the data folders that the deploy has created, with their last counts of entries
}

func newBurst(quiet time.Duration) *burst {
	return &burst{
		quiet:       quiet,
		paths:       map[string]bool{},
		arriving:    map[string]bool{},
		transfers:   map[string]bool{},
		dataFolders: map[string]int{},
	}
}

// touch prolongs the burst.
func (b *burst) touch() {
	b.changes++
	b.lastEvent = time.Now()
}

// add records a changed path.
func (b *burst) add(fromRoot string) {
	b.touch()
	if !b.paths[fromRoot] {
		b.paths[fromRoot] = true
		b.lastNewPath = b.lastEvent
	}
}

// luaChanged records a change to a Lua file. A new file, or a second one, makes the burst a deploy.
func (b *burst) luaChanged(fromRoot, onDisk string, wasThere bool) {
	if !b.paths[fromRoot] && (!wasThere || len(b.paths) > 0) {
		b.isDeploy = true
	}
	b.savedFile = onDisk
	b.add(fromRoot)
}

// folderChanged records a folder that came, went or was replaced.
func (b *burst) folderChanged(fromRoot string) {
	b.isDeploy = true
	b.add(fromRoot)
}

// otherFileChanged records a change to a file that is not code. A deploy is not over while such a file arrives.
func (b *burst) otherFileChanged(onDisk string, created bool) {
	if created && transferName.MatchString(filepath.Base(onDisk)) {
		b.transfers[onDisk] = true
		b.isDeploy = true
	}
	if created && b.isDeploy {
		b.arriving[onDisk] = true
	}
	if b.arriving[onDisk] {
		b.touch()
	}
}

// dataArrived records a new data folder. Data is not watched, so the folder's entries are counted instead, to see
// whether it is still being copied.
func (b *burst) dataArrived(onDisk string) {
	if b.isDeploy {
		b.dataFolders[onDisk] = 0
	}
}

// deadline returns the time at which the burst is reported even if its files are still changing.
func (b *burst) deadline() time.Time {
	if b.isDeploy {
		return b.lastNewPath.Add(maxDeployDelay)
	}
	return b.lastNewPath.Add(maxSavePeriods * b.quiet)
}

func (b *burst) isOverdue() bool { return len(b.paths) > 0 && !time.Now().Before(b.deadline()) }

// remaining returns the time until the burst may be over.
func (b *burst) remaining() time.Duration {
	if len(b.paths) == 0 {
		return transferTimeout
	}
	quiet := b.quiet
	if b.isDeploy {
		quiet += deployQuiet
	}
	return min(time.Until(b.lastEvent.Add(quiet)), time.Until(b.deadline()))
}

// isOver reports whether the burst has ended. Call it when the remaining time has passed. It prolongs a burst
// whose files are still arriving.
func (b *burst) isOver() bool {
	if b.isOverdue() {
		return true
	}
	if !b.isDeploy {
		// A file that has gone was not saved, and its removal may be the start of a deploy.
		_, err := os.Lstat(b.savedFile)
		b.isDeploy = err != nil
		return !b.isDeploy
	}
	if b.isTransferring() || b.isDataGrowing() {
		b.lastEvent = time.Now()
		return false
	}
	return true
}

// isTransferring reports whether rsync is still receiving a file.
func (b *burst) isTransferring() bool {
	for name := range b.transfers {
		// Until a file is whole, rsync lets only its owner read it. That tells it from a file such as .env.sample.
		const groupAndOthers = 0o077
		info, err := os.Lstat(name)
		if err == nil && info.Mode().Perm()&groupAndOthers == 0 && time.Since(info.ModTime()) < transferTimeout {
			return true
		}
		delete(b.transfers, name)
	}
	return false
}

// isDataGrowing reports whether a new data folder is still being copied.
func (b *burst) isDataGrowing() (growing bool) {
	for folder, before := range b.dataFolders {
		count := 0
		_ = filepath.WalkDir(folder, func(string, fs.DirEntry, error) error {
			count++
			return nil
		})
		b.dataFolders[folder] = count
		growing = growing || count-before >= minCopyGrowth
	}
	return growing
}
