package stdlib

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/readyroom/readyroom/internal/catalog"
	"github.com/readyroom/readyroom/internal/datafiles"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/jsonc"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	readFiles  = "filesystem.read"
	writeFiles = "filesystem.write"
)

// What work on files spends, in instructions.
const (
	// fileCost is spent by any call. A call that changes the folder adds changeCost, and a call that puts a
	// whole file in place adds replaceCost too.
	fileCost    = 5000
	changeCost  = 10_000
	replaceCost = 18_000
	// folderCost is spent for passing one folder of a path, and entryCost for each entry of a listing.
	folderCost = 600
	entryCost  = 400

	writtenBytesPerInstruction = 3
	plainJSONByteCost          = 2
	looseJSONByteCost          = 10
)

// maxLooseJSONBytes limits a file with comments or trailing commas, whose parser takes many times its size in memory.
const maxLooseJSONBytes = 6 << 20

func defineFiles(a API) {
	read := a.Needing(readFiles)
	read.Define(readDataFile, "Open77.io.read")
	read.Define(readJSON, "Open77.io.readJson")
	read.Define(fileExists, "Open77.io.exists")
	read.Define(statFile, "Open77.io.stat")
	read.Define(listFiles, "Open77.io.list")
	read.Define(loadResourceFile, "LoadResourceFile")

	write := a.Needing(writeFiles)
	write.Define(writeFile, "Open77.io.write")
	write.Define(writeJSON, "Open77.io.writeJson")
	write.Define(appendToFile, "Open77.io.append")
	write.Define(makeDirectory, "Open77.io.makeDirectory")
	write.Define(removeFile, "Open77.io.remove")
	write.Define(moveFile, "Open77.io.move")
	write.Define(copyFile, "Open77.io.copy")
	write.Define(saveResourceFile, "SaveResourceFile")
}

// folderWork does something to a file of a folder, whose name has been checked and cleaned.
type folderWork = func(f datafiles.Folder, name string) error

// inFolder checks a script's path, charges for it, and does some work in the resource's folder.
func inFolder(t *rt.Thread, access datafiles.Access, name string, work folderWork) error {
	name, err := datafiles.Clean(name)
	t.Charge(pathCost(access, name))
	if err == nil {
		err = datafiles.Use(engine.InstanceOf(t), access, func(f datafiles.Folder) error { return work(f, name) })
	}
	return noteCause(t, err)
}

// pathCost returns the instructions for a call with a clean path. A change may have to make each folder of the
// path, and passes all the folders above that one to get there, so its cost grows with the square of the depth.
func pathCost(access datafiles.Access, name string) int {
	folders := strings.Count(name, "/")
	if access == datafiles.Writing {
		return fileCost + changeCost + folders*(folders+4)*folderCost
	}
	return fileCost + 2*folders*folderCost
}

func readFile(t *rt.Thread, access datafiles.Access, name string) (text string, err error) {
	err = inFolder(t, access, name, func(f datafiles.Folder, name string) error {
		data, err := f.Read(name)
		text = string(data)
		return err
	})
	return text, err
}

func readDataFile(t *rt.Thread, name string) (string, error) {
	return readFile(t, datafiles.Reading, name)
}

func readJSON(t *rt.Thread, name string) (rt.Value, error) {
	text, err := readDataFile(t, name)
	if err != nil {
		return rt.Nil, err
	}

	data := []byte(text)
	maxBytes := datafiles.MaxBytes
	byteCost := plainJSONByteCost
	if !jsontext.Value(bytes.TrimPrefix(data, []byte("\uFEFF"))).IsValid() {
		maxBytes = maxLooseJSONBytes
		byteCost = looseJSONByteCost
	}
	t.Charge(byteCost * min(len(data), maxBytes))

	v, err := jsonc.Value(name, data, maxBytes, t.Building())
	if err != nil {
		return rt.Nil, noteCause(t, fmt.Errorf("%w: %w", rt.Reason("invalid_json"), err))
	}
	return v, nil
}

// loadResourceFile looks among the resource's data, and then among the files that it came with.
func loadResourceFile(t *rt.Thread, i *engine.Instance, resource, path rt.Value) (string, error) {
	name, err := ownFile(i, resource, path, "cross_resource_read_denied")
	if err != nil {
		return "", err
	}
	text, err := readDataFile(t, name)
	if !errors.Is(err, datafiles.ErrNotFound) {
		return text, err
	}

	cleaned, _ := datafiles.Clean(name) // The read above has checked the path.
	inData, isData := strings.CutPrefix(cleaned, datafiles.DataDir+"/")
	if !isData {
		return readFile(t, datafiles.Shipped, name)
	}
	// The path names the data folder, which may be kept outside the resource's own.
	text, err = readDataFile(t, inData)
	if errors.Is(err, datafiles.ErrNotFound) && catalog.IsLua(name) {
		return readFile(t, datafiles.Shipped, name)
	}
	return text, err
}

func saveResourceFile(t *rt.Thread, i *engine.Instance, resource, path, data rt.Value) error {
	name, err := ownFile(i, resource, path, "cross_resource_write_denied")
	if err != nil {
		return err
	}
	text, isText := rt.AsString(data)
	if !isText {
		return fmt.Errorf("%w: the data must be a string, not %s", engine.ErrArgument, rt.TypeName(data))
	}
	return writeFile(t, name, text)
}

// ownFile reads the first two arguments of LoadResourceFile and SaveResourceFile, and returns the path. It
// refuses with notOwn if they name another resource.
func ownFile(i *engine.Instance, resource, path rt.Value, notOwn rt.Reason) (name string, err error) {
	owner, hasOwner := rt.AsString(resource)
	name, hasName := rt.AsString(path)
	switch {
	case !hasOwner || !hasName:
		return "", fmt.Errorf("%w: give the resource's name and a path", engine.ErrArgument)
	case owner != i.Name():
		return "", notOwn
	}
	return name, nil
}

// fileEntry describes a file or a folder. A folder has no size, and only Open77.io.stat fills in the time.
type fileEntry struct {
	Name, Type  string
	Size        *int64
	ModifiedUtc string `lua:",omitzero"`
}

func entryOf(info fs.FileInfo) fileEntry {
	if info.IsDir() {
		return fileEntry{Name: info.Name(), Type: "directory"}
	}
	return fileEntry{Name: info.Name(), Type: "file", Size: new(info.Size())}
}

func statFile(t *rt.Thread, name string) (entry fileEntry, err error) {
	err = inFolder(t, datafiles.Reading, name, func(f datafiles.Folder, name string) error {
		info, err := f.Stat(name)
		if err == nil {
			entry = entryOf(info)
			entry.ModifiedUtc = timestamp(info.ModTime())
		}
		return err
	})
	return entry, err
}

// fileExists returns an rt.Value and not a bool, so that a refused path is nil and only an absent file is false.
func fileExists(t *rt.Thread, name string) (rt.Value, error) {
	_, err := statFile(t, name)
	if errors.Is(err, datafiles.ErrNotFound) || errors.Is(err, datafiles.ErrNotFolder) {
		return rt.Bool(false), nil
	}
	return rt.Bool(true), err
}

func listFiles(t *rt.Thread, dir *string) (entries []fileEntry, err error) {
	name := orDefault(dir, ".")
	err = inFolder(t, datafiles.Reading, name, func(f datafiles.Folder, name string) error {
		infos, err := f.List(name)
		for _, info := range infos {
			entries = append(entries, entryOf(info))
		}
		return err
	})
	t.Charge(entryCost * len(entries))
	if cleaned, _ := datafiles.Clean(name); cleaned == "." && errors.Is(err, datafiles.ErrNotFound) {
		return nil, nil // The data folder is made by the first write, and is empty until then.
	}
	return entries, err
}

func writeFile(t *rt.Thread, name, text string) error {
	t.Charge(replaceCost + len(text)/writtenBytesPerInstruction)
	return inFolder(t, datafiles.Writing, name, func(f datafiles.Folder, name string) error {
		return f.Write(name, []byte(text))
	})
}

func appendToFile(t *rt.Thread, name, text string) error {
	t.ChargeBytes(len(text))
	return inFolder(t, datafiles.Writing, name, func(f datafiles.Folder, name string) error {
		return f.Append(name, text)
	})
}

func makeDirectory(t *rt.Thread, name string) error {
	return inFolder(t, datafiles.Writing, name, datafiles.Folder.MakeDirectory)
}

func removeFile(t *rt.Thread, name string) error {
	return inFolder(t, datafiles.Writing, name, datafiles.Folder.RemoveFile)
}

func writeJSON(t *rt.Thread, name string, v rt.Value) error {
	data, err := luajson.Encoder{MaxBytes: datafiles.MaxBytes, Charge: t.Charge}.Append(nil, v)
	t.Charge(len(data))
	if errors.Is(err, rt.ErrTooLarge) {
		return datafiles.ErrTooLarge
	} else if err != nil {
		return noteCause(t, fmt.Errorf("%w: %w", rt.Reason("json_encode_failed"), err))
	}
	return writeFile(t, name, string(data))
}

func moveFile(t *rt.Thread, from, to string, overwrite bool) error {
	to, err := datafiles.Clean(to)
	if err != nil {
		return err
	}
	return inFolder(t, datafiles.Writing, from, func(f datafiles.Folder, from string) error {
		return f.Move(from, to, overwrite)
	})
}

func copyFile(t *rt.Thread, i *engine.Instance, from, to string, overwrite bool) error {
	if err := i.Require(t.Site(), readFiles); err != nil {
		return err
	}
	text, err := readDataFile(t, from)
	if err == nil && !overwrite {
		err = inFolder(t, datafiles.Reading, to, datafiles.Folder.CheckAbsent)
	}
	if err != nil {
		return err
	}
	return writeFile(t, to, text)
}
