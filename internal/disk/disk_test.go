package disk_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/readyroom/readyroom/internal/disk"
	"github.com/readyroom/readyroom/internal/enginetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, name, content string) (path string) {
	t.Helper()
	path = filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestAnOpenFileCanBeRenamedAndRemoved(t *testing.T) {
	dir := t.TempDir()
	name := write(t, dir, strings.Repeat("long/", 60)+"saved", "content")
	file, err := disk.Open(name)
	must(t, err)
	defer file.Close()

	must(t, os.Rename(name, name+".old"))
	must(t, os.Remove(name+".old"))
	if content, err := io.ReadAll(file); string(content) != "content" {
		t.Errorf("read %q, %v", content, err)
	}
}

func TestPublishReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "name")
	must(t, disk.Publish(write(t, dir, "one", "first"), name))
	if err := disk.Publish(write(t, dir, "two", "second"), name); !errors.Is(err, fs.ErrExist) {
		t.Errorf("the second draft got %v", err)
	}
	if content, err := os.ReadFile(name); string(content) != "first" {
		t.Errorf("read %q, %v", content, err)
	}
}

func TestALinkIsKnownFollowedAndCopied(t *testing.T) {
	dir := t.TempDir()
	target := disk.RealPath(t.TempDir())
	write(t, target, "inner/file", "")
	link := filepath.Join(dir, "link")
	enginetest.LinkFolder(t, target, link)
	must(t, disk.CopyLink(link, link+"-copy"))

	for _, name := range []string{link, link + "-copy"} {
		info, err := os.Lstat(name)
		must(t, err)
		if !disk.MayBeLink(info.Mode()) || disk.Kind(name, info.Mode()) != fs.ModeSymlink {
			t.Errorf("%s, of mode %v, is not taken for a link", name, info.Mode())
		}
		for _, below := range []string{".", "inner/file", "inner/not/there"} {
			if got := disk.RealPath(filepath.Join(name, below)); got != filepath.Join(target, below) {
				t.Errorf("%s in %s is at %s", below, name, got)
			}
		}
	}
}

func TestRealPathKeepsWhatDoesNotExist(t *testing.T) {
	dir := t.TempDir()
	resolved, err := filepath.EvalSymlinks(dir)
	must(t, err)
	if got := disk.RealPath(filepath.Join(dir, "not/there")); got != filepath.Join(resolved, "not/there") {
		t.Errorf("got %s below %s", got, resolved)
	}
}

func TestSharingReadsAsDirFSDoes(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a/é b.lua", "content")
	plain := os.DirFS(dir)
	sharing := disk.Sharing(plain)
	if sharing == plain {
		t.Fatal("the result of os.DirFS was not recognised")
	}
	must(t, fstest.TestFS(sharing, "a/é b.lua"))

	_, got := fs.ReadFile(sharing, "a/missing")
	_, want := fs.ReadFile(plain, "a/missing")
	if got == nil || got.Error() != want.Error() {
		t.Errorf("got %v, and not %v", got, want)
	}
}
