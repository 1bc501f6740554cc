package watch

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/disk"
	"github.com/readyroom/readyroom/internal/lua/syntax"
)

// coarseTick is more than the longest step in which a disk counts time, which is FAT's two seconds.
const coarseTick = 3 * time.Second

// stamp is enough of a file's state to tell that it has changed. The zero stamp stands for a missing file.
type stamp struct {
	exists bool
	kind   fs.FileMode // as from disk.Kind
	target string      // where a link leads

	// These are set only for a file whose content matters.
	size     int64
	modified int64 // in nanoseconds
	// checksum is set only while a second save could leave the size and the time as they are.
	checksum uint32
}

// stampOf reads the stamp of a path, and compares it with an earlier stamp. The operation is zero if they agree.
func stampOf(onDisk string, before stamp, contentMatters bool) (stamp, fsnotify.Op) {
	info, err := os.Lstat(onDisk)
	if err != nil {
		if before.exists {
			return stamp{}, fsnotify.Remove
		}
		return stamp{}, 0
	}

	now := stamp{exists: true, kind: disk.Kind(onDisk, info.Mode())}
	if now.kind == fs.ModeSymlink {
		now.target, _ = os.Readlink(onDisk) // A link that has just gone is found missing the next time.
	}
	sameContent := true
	if now.kind.IsRegular() && contentMatters {
		now.size = info.Size()
		now.modified = info.ModTime().UnixNano()
		isAmbiguous := info.ModTime().Nanosecond() == 0 && time.Since(info.ModTime()).Abs() < coarseTick
		if isAmbiguous || before.checksum != 0 {
			sum := checksumOf(onDisk)
			sameContent = before.checksum == 0 || before.checksum == sum
			if isAmbiguous {
				now.checksum = sum
			}
		}
	}

	switch {
	case !before.exists || now.kind != before.kind || now.target != before.target:
		return now, fsnotify.Create
	case now.size != before.size || now.modified != before.modified || !sameContent:
		return now, fsnotify.Write
	}
	return now, 0
}

// checksumOf returns the checksum of as much of a file as can be read and could be loaded.
func checksumOf(onDisk string) uint32 {
	sum := crc32.NewIEEE()
	if file, err := disk.Open(onDisk); err == nil {
		_, _ = io.CopyN(sum, file, syntax.MaxSourceBytes)
		_ = file.Close()
	}
	return sum.Sum32()
}

// snapshot is the watched paths as they were at their last events. Where the disk differs from it, an event is
// either on its way or will never come. All of its paths are real ones.
type snapshot struct {
	folders map[string]*folderStamps
	// isArriving reports whether a deploy is waiting for a file that is not code.
	isArriving func(onDisk string) bool
}

// folderStamps is the part of a snapshot for one folder.
type folderStamps struct {
	// listed says that all entries are followed. Otherwise only those in routed are.
	listed bool
	routed map[string]bool  // the names through which a link or the root leads
	stamps map[string]stamp // by name, without the missing files
}

// difference is a path at which the disk differs from the snapshot.
type difference struct {
	fsnotify.Event
	before stamp
	// affectsCode is set for Lua files, folders and links. Events of other files are not worth checking up on.
	affectsCode bool
}

func (s *snapshot) folder(onDisk string) *folderStamps {
	if s.folders[onDisk] == nil {
		s.folders[onDisk] = &folderStamps{stamps: map[string]stamp{}}
	}
	return s.folders[onDisk]
}

// addListing starts to follow all entries of a folder.
func (s *snapshot) addListing(folder string, entries []fs.DirEntry) {
	f := s.folder(folder)
	if f.listed {
		return
	}
	f.listed = true
	for _, entry := range entries {
		if onDisk := filepath.Join(folder, entry.Name()); s.needsStat(f, onDisk, entry) {
			s.refresh(onDisk)
		} else {
			f.stamps[entry.Name()] = stamp{exists: true, kind: entry.Type()}
		}
	}
}

// addRoute starts to follow one name in a folder.
func (s *snapshot) addRoute(folder, name string) {
	f := s.folder(folder)
	if f.routed == nil {
		f.routed = map[string]bool{}
	}
	if !f.routed[name] {
		f.routed[name] = true
		s.refresh(filepath.Join(folder, name))
	}
}

// trim stops following what is not needed of a folder. The routes are those of the tree, by name.
func (s *snapshot) trim(folder string, listed bool, routes map[string][]string) {
	f := s.folders[folder]
	if f == nil {
		return
	}
	f.listed = f.listed && listed
	maps.DeleteFunc(f.routed, func(name string, _ bool) bool { return len(routes[name]) == 0 })
	if f.listed {
		return
	}
	maps.DeleteFunc(f.stamps, func(name string, _ stamp) bool { return !f.routed[name] })
	if len(f.routed) == 0 {
		delete(s.folders, folder)
	}
}

func (s *snapshot) contentMatters(f *folderStamps, onDisk string) bool {
	name := filepath.Base(onDisk)
	return catalog.IsLua(name) || f.routed[name] || s.isArriving(onDisk)
}

// needsStat reports whether an entry's stamp has more in it than a listing tells.
func (s *snapshot) needsStat(f *folderStamps, onDisk string, entry fs.DirEntry) bool {
	return disk.MayBeLink(entry.Type()) || s.contentMatters(f, onDisk)
}

// recorded returns the stamp that the snapshot has for a path. The folder is nil if the path is not followed.
func (s *snapshot) recorded(onDisk string) (*folderStamps, stamp) {
	name := filepath.Base(onDisk)
	f := s.folders[filepath.Dir(onDisk)]
	if f == nil || (!f.listed && !f.routed[name]) {
		return nil, stamp{}
	}
	return f, f.stamps[name]
}

// refresh records the present state of a path. Call it before acting on an event, so that no later change is lost.
func (s *snapshot) refresh(onDisk string) {
	f, _ := s.recorded(onDisk)
	if f == nil {
		return
	}
	now, _ := stampOf(onDisk, stamp{}, s.contentMatters(f, onDisk))
	if now.exists {
		f.stamps[filepath.Base(onDisk)] = now
	} else {
		delete(f.stamps, filepath.Base(onDisk))
	}
}

// comparePath returns how a path differs from the snapshot, if it does.
func (s *snapshot) comparePath(onDisk string) (d difference, differs bool) {
	f, before := s.recorded(onDisk)
	if f == nil {
		return difference{}, false
	}
	name := filepath.Base(onDisk)
	now, op := stampOf(onDisk, before, s.contentMatters(f, onDisk))
	if op == 0 {
		if now != before {
			f.stamps[name] = now // Only the need for a checksum has changed.
		}
		return difference{}, false
	}

	isPlainFile := now.kind.IsRegular() && before.kind.IsRegular()
	return difference{
		Event:       fsnotify.Event{Name: onDisk, Op: op},
		before:      before,
		affectsCode: catalog.IsLua(name) || f.routed[name] || (!isPlainFile && !catalog.IsHidden(name)),
	}, true
}

// compareFolder returns how a folder differs from the snapshot, and how many paths it had to look at.
func (s *snapshot) compareFolder(folder string) (differences []difference, cost int) {
	f := s.folders[folder]
	if f == nil {
		return nil, 0
	}
	names := slices.Collect(maps.Keys(f.routed))
	if f.listed {
		names = append(names, s.namesInDoubt(folder, f)...)
	}
	slices.Sort(names)

	for _, name := range slices.Compact(names) {
		if d, differs := s.comparePath(filepath.Join(folder, name)); differs {
			differences = append(differences, d)
		}
	}
	return differences, 1 + len(f.stamps)
}

// namesInDoubt lists a folder, and returns the names that the listing does not show to be unchanged. The folder's
// own time is no help, since not every disk keeps it up to date.
func (s *snapshot) namesInDoubt(folder string, f *folderStamps) (names []string) {
	entries, err := disk.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil // A scan reports the error, and the next listing may work.
	}

	unlisted := len(f.stamps)
	for _, entry := range entries {
		before := f.stamps[entry.Name()]
		if before.exists {
			unlisted--
		}
		isAsListed := before.exists && before.kind == entry.Type()
		if !isAsListed || s.needsStat(f, filepath.Join(folder, entry.Name()), entry) {
			names = append(names, entry.Name())
		}
	}
	if unlisted > 0 {
		names = slices.AppendSeq(names, maps.Keys(f.stamps))
	}
	return names
}
