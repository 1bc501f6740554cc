package stdlib

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/files"
	"github.com/readyroom/readyroom/host/jsonc"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/runtime/luajson"
)

const (
	readFiles, writeFiles = "filesystem.read", "filesystem.write"
	fileCost              = 5000 // in instructions
)

func defineFiles(a api) {
	read, write := a.needing(readFiles), a.needing(writeFiles)
	read.define(func(t *rt.Thread, name string) (string, error) { return readFile(t, files.Reading, name) }, "Open77.io.read")
	read.define(readJSON, "Open77.io.readJson")
	read.define(func(t *rt.Thread, name string) bool {
		_, err := statFile(t, name)
		return err == nil
	}, "Open77.io.exists")
	read.define(statFile, "Open77.io.stat")
	read.define(listFiles, "Open77.io.list")
	read.define(loadResourceFile, "LoadResourceFile")
	write.define(writeFile, "Open77.io.write")
	write.define(writeJSON, "Open77.io.writeJson")
	write.define(func(t *rt.Thread, name, text string) error {
		t.ChargeBytes(len(text))
		return inFolder(t, files.Writing, name, func(f files.Folder, name string) error { return f.Append(name, text) })
	}, "Open77.io.append")
	write.define(func(t *rt.Thread, name string) error {
		return inFolder(t, files.Writing, name, func(f files.Folder, name string) error { return f.MkdirAll(name, 0o755) })
	}, "Open77.io.makeDirectory")
	write.define(func(t *rt.Thread, name string) error { return inFolder(t, files.Writing, name, files.Folder.Remove) }, "Open77.io.remove")
	write.define(moveFile, "Open77.io.move")
	write.define(copyFile, "Open77.io.copy")
	write.define(func(t *rt.Thread, i *host.Instance, resource, name, text string) error {
		if resource != i.Name() {
			return rt.Reason("cross_resource_write_denied")
		}
		return writeFile(t, name, text)
	}, "SaveResourceFile")
}

func inFolder(t *rt.Thread, access files.Access, name string, work func(f files.Folder, name string) error) error {
	t.Charge(fileCost)
	name, err := files.Clean(name)
	if err == nil {
		err = files.Use(host.InstanceOf(t), access, func(f files.Folder) error { return work(f, name) })
	}
	return noteCause(t, err)
}

func readFile(t *rt.Thread, access files.Access, name string) (text string, err error) {
	err = inFolder(t, access, name, func(f files.Folder, name string) error {
		data, err := f.Read(name)
		text = string(data)
		return err
	})
	return text, err
}

func readJSON(t *rt.Thread, name string) (rt.Value, error) {
	text, err := readFile(t, files.Reading, name)
	if err != nil {
		return nil, err
	}
	t.Charge(len(text))
	v, err := jsonc.Value(name, []byte(text), files.MaxBytes, t.Building())
	if err != nil {
		return nil, noteCause(t, fmt.Errorf("%w: %w", rt.Reason("invalid_json"), err))
	}
	return v, nil
}

// loadResourceFile looks among the resource's data, and then among the files that it came with.
func loadResourceFile(t *rt.Thread, i *host.Instance, resource, name string) (string, error) {
	if resource != i.Name() {
		return "", rt.Reason("cross_resource_read_denied")
	}
	text, err := readFile(t, files.Reading, name)
	if errors.Is(err, files.ErrNotFound) {
		return readFile(t, files.Shipped, name)
	}
	return text, err
}

type fileInfo struct {
	Name, ModifiedAt string
	Size             int64
	IsDirectory      bool
}

func statFile(t *rt.Thread, name string) (found fileInfo, err error) {
	err = inFolder(t, files.Reading, name, func(f files.Folder, name string) error {
		info, err := f.Stat(name)
		if err == nil {
			found = fileInfo{info.Name(), timestamp(info.ModTime()), info.Size(), info.IsDir()}
		}
		return err
	})
	return found, err
}

func listFiles(t *rt.Thread, dir *string) (names []string, err error) {
	err = inFolder(t, files.Reading, orDefault(dir, "."), func(f files.Folder, name string) error {
		entries, err := fs.ReadDir(f.FS(), name)
		for _, entry := range entries {
			if entry.Name() != files.DraftName {
				names = append(names, entry.Name())
			}
		}
		return err
	})
	t.Charge(100 * len(names))
	if cleaned, _ := files.Clean(orDefault(dir, ".")); cleaned == "." && errors.Is(err, files.ErrNotFound) {
		return nil, nil // nothing has been written yet
	}
	return names, err
}

func writeFile(t *rt.Thread, name, text string) error {
	t.Charge(fileCost + len(text)/8)
	return inFolder(t, files.Writing, name, func(f files.Folder, name string) error { return f.Write(name, []byte(text)) })
}

func writeJSON(t *rt.Thread, name string, v rt.Value) error {
	data, err := luajson.Encoder{MaxBytes: files.MaxBytes}.Append(nil, v)
	if t.Charge(len(data) / 4); errors.Is(err, rt.ErrTooLarge) {
		return files.ErrTooLarge
	} else if err != nil {
		return noteCause(t, fmt.Errorf("%w: %w", rt.Reason("not_serializable"), err))
	}
	return writeFile(t, name, string(data))
}

func moveFile(t *rt.Thread, from, to string) error {
	to, err := files.Clean(to)
	if err != nil {
		return err
	}
	return inFolder(t, files.Writing, from, func(f files.Folder, from string) error { return f.Move(from, to) })
}

func copyFile(t *rt.Thread, i *host.Instance, from, to string) error {
	if err := i.Require(t.Site(), readFiles); err != nil {
		return err
	}
	text, err := readFile(t, files.Reading, from)
	if err != nil {
		return err
	}
	return writeFile(t, to, text)
}
