// Package starter writes a new server's folder.
package starter

import (
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/readyroom/readyroom/cmd/internal/luatest"
	"github.com/readyroom/readyroom/host/config"
	"github.com/readyroom/readyroom/internal/apidoc"
	"github.com/readyroom/readyroom/internal/jsonc"
)

//go:embed all:files
var template embed.FS

// Write writes the files that a folder lacks, and tells of each whether it did. It never overwrites one.
func Write(dir string, api *apidoc.Description, tell func(path string, written bool)) error {
	files := map[string][]byte{
		"types/readyroom.d.lua":    []byte(api.Definitions()),
		"types/testing.d.lua":      []byte("---@meta\n" + luatest.Globals),
		"types/server.schema.json": jsonc.Schema(config.Default(), config.Descriptions()),
	}
	root, _ := fs.Sub(template, "files")
	_ = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, _ error) error { // it is in the binary
		if !entry.IsDir() {
			files[name], _ = fs.ReadFile(root, name)
		}
		return nil
	})
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		written, err := Create(path, files[name])
		if err != nil {
			return err
		}
		tell(path, written)
	}
	return nil
}

// Create writes a file with its folders, unless it is there.
func Create(path string, data []byte) (written bool, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.Write(data)
	return true, errors.Join(err, file.Close())
}
