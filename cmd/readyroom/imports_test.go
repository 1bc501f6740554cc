package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestTheBinaryDoesNotLinkGopherLua(t *testing.T) {
	listing, err := exec.Command("go", "list", "-deps", ".").Output()
	must(t, err)
	for path := range strings.Lines(string(listing)) {
		if strings.Contains(path, "gopher") {
			t.Errorf("the binary links %s", path)
		}
	}
}

// The files are read from the disk, so that tests and the files of other platforms count too.
func TestNoFileEscapesGosTypeSafety(t *testing.T) {
	files := 0
	must(t, filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".go" {
			return err
		}
		files++
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); imported == "unsafe" {
				t.Errorf("%s imports unsafe", path)
			}
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if strings.HasPrefix(comment.Text, "//go:linkname") {
					t.Errorf("%s has %s", path, comment.Text)
				}
			}
		}
		return nil
	}))
	if files == 0 {
		t.Fatal("no Go files found")
	}
}
