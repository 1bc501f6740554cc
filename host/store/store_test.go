package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/store"
	"github.com/readyroom/readyroom/internal/storage"
)

func open(t *testing.T, path string) (*storage.Store, *storage.Table[string]) {
	t.Helper()
	opened, err := store.Open(path, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	s := (*storage.Store)(opened)
	return s, storage.OpenTable(s, "words", storage.JSON[string]())
}

// filled returns the path and the bytes of a closed store that has 500 words.
func filled(t *testing.T) (path string, data []byte) {
	path = filepath.Join(t.TempDir(), storage.FileName)
	s, words := open(t, path)
	for n := range 500 {
		words.Set(fmt.Sprint("key", n), fmt.Sprint("value", n))
	}
	s.Commit()
	err := s.Close()
	data, _ = os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, data
}

func TestAFailedTrialLeavesNoTrace(t *testing.T) {
	path, _ := filled(t)
	s, words := open(t, path)
	before := words.Bytes()
	_ = s.Try(func() error {
		words.Set("key1", "a")
		words.Set("key1", "b")
		words.Set("new", "c")
		words.Delete("key2")
		return errors.New("failed")
	})
	s.Commit()
	if _, err := store.Open(path, nil); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a second opening gave %v", err)
	}
	_ = s.Close()

	s, reread := open(t, path)
	defer s.Close()
	for _, table := range []*storage.Table[string]{words, reread} {
		if value, _ := table.Get("key1"); value != "value1" {
			t.Errorf("key1 is %q", value)
		}
		if table.Has("new") || table.Len() != 500 || table.Bytes() != before {
			t.Errorf("there are %d keys in %d bytes, want 500 in %d", table.Len(), table.Bytes(), before)
		}
	}
}

func TestDamageIsReportedAndNothingIsOverwritten(t *testing.T) {
	path, whole := filled(t)
	noise := bytes.Clone(whole)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise[2*os.Getpagesize():])
	for name, damaged := range map[string][]byte{
		"text":      []byte("not a database"),
		"cut short": whole[:3*os.Getpagesize()],
		"one byte":  bytes.ReplaceAll(whole, []byte("value77"), []byte("value78")),
		"noise":     noise,
	} {
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := store.Open(path, nil)
		if err == nil || !strings.Contains(err.Error(), path+" is damaged") {
			t.Errorf("%s: %v", name, err)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, damaged) {
			t.Errorf("%s: the file has changed", name)
		}
	}
}

func TestAnotherFormatIsRefused(t *testing.T) {
	path, _ := filled(t)
	s, _ := open(t, path)
	s.PutNow("store", "format", []byte("3"))
	_ = s.Close()
	if _, err := store.Open(path, nil); err == nil || !strings.Contains(err.Error(), `has format "3"`) {
		t.Error(err)
	}
}

func TestASecondCloseDoesNothing(t *testing.T) {
	s, _ := open(t, filepath.Join(t.TempDir(), storage.FileName))
	if err := errors.Join(s.Close(), s.Close()); err != nil {
		t.Error(err)
	}
}
