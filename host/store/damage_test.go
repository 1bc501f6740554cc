package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/readyroom/readyroom/internal/storage"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var testBuckets = []string{"access/bans", "kvp/a", "kvp/b", storage.LogPrefix + "events"}

// history is a file's bytes after each of a series of random commits, and what it then held.
type history struct {
	images [][]byte
	held   []map[storage.Address]string
}

func randomHistory(t testing.TB, random *rand.Rand, commits int) (h history) {
	path := filepath.Join(t.TempDir(), storage.FileName)
	f, err := openFile(path, storage.Records{})
	must(t, err)
	held := map[storage.Address]string{}
	for range commits {
		changes := map[storage.Address][]byte{{Bucket: "access/switches", Key: "whitelist"}: []byte("true")}
		deleting := random.Float64() * random.Float64()
		for range 1 + random.IntN(200) {
			at := storage.Address{
				Bucket: testBuckets[random.IntN(len(testBuckets))],
				Key:    fmt.Sprint("key", random.IntN(120)),
			}
			changes[at] = bytes.Repeat([]byte{byte(random.Uint32())}, random.IntN(100))
			if random.IntN(300) == 0 {
				changes[at] = make([]byte, 9000) // It overflows its page.
			}
			if random.Float64() < deleting {
				changes[at] = nil
			}
		}

		must(t, f.Write(changes))
		for at, value := range changes {
			held[at] = string(value)
			if value == nil {
				delete(held, at)
			}
		}
		image, err := os.ReadFile(path)
		must(t, err)
		h.images = append(h.images, image)
		h.held = append(h.held, maps.Clone(held))
	}
	must(t, f.Close())
	return h
}

// openImage opens the bytes of a file, and returns all that the store has. A refusal must
// say what to do, and leave the file alone.
func openImage(t testing.TB, path string, image []byte) (held map[storage.Address]string, refused error) {
	t.Helper()
	must(t, os.WriteFile(path, image, 0o600))
	opened, err := Open(path, nil)
	if err != nil {
		after, _ := os.ReadFile(path)
		if !strings.Contains(err.Error(), "restore a backup") || !bytes.Equal(after, image) {
			t.Fatalf("a bad refusal: %v", err)
		}
		return nil, err
	}
	s := (*storage.Store)(opened)
	held = map[storage.Address]string{}
	for _, bucket := range append(s.Unopened(), storage.LogPrefix+"events") {
		if bucket != formatAt.Bucket {
			must(t, s.Scan(bucket, "", func(key string, value []byte) bool {
				held[storage.Address{Bucket: bucket, Key: key}] = string(value)
				return true
			}))
		}
	}
	must(t, s.Close())
	return held, nil
}

func flipped(image []byte, bit int) []byte {
	image = bytes.Clone(image)
	image[bit/8] ^= 1 << (bit % 8)
	return image
}

func TestADamagedFileOpensWholeOrIsRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 0))
	h := randomHistory(t, random, 8)
	whole := h.images[7]
	committed := h.held[7]
	path := filepath.Join(t.TempDir(), storage.FileName)
	var tries, refusals int
	try := func(what string, image []byte) {
		held, refused := openImage(t, path, image)
		tries++
		if refused != nil {
			refusals++
		} else if !maps.Equal(held, committed) {
			t.Fatalf("%s: it opens with %d records, which are not the %d committed", what, len(held), len(committed))
		}
	}
	flip := func(bit int) { try(fmt.Sprint("bit ", bit), flipped(whole, bit)) }

	size := os.Getpagesize()
	used := len(bytes.TrimRight(whole, "\x00"))
	for start := 0; start < used; start += size {
		// Most of the structure is at the start of a page.
		for range 30 {
			flip(8*start + random.IntN(8*(pageHeaderBytes+4*elementBytes)))
		}
		for range 10 {
			flip(8*start + random.IntN(8*size))
		}
		try(fmt.Sprint("cut at ", start), whole[:start])
		try(fmt.Sprint("cut after ", start), whole[:start+random.IntN(size)])
		try(fmt.Sprint("zeroed at ", start), slices.Concat(whole[:start], make([]byte, size), whole[start+size:]))
	}
	// The first 80 bytes of a meta page have all that it says.
	for at := range 80 {
		flip(8*at + random.IntN(8))
		flip(8*(size+at) + random.IntN(8))
	}
	// A changed name moves records to another bucket, or hides the store's own.
	for at := range used {
		for _, name := range []string{"access/bans", "access/switches", "store", "format", "digest"} {
			if bytes.HasPrefix(whole[at:], []byte(name)) {
				flip(8 * (at + len(name) - 1))
			}
		}
	}
	t.Logf("%d of %d damaged files were refused", refusals, tries)
	if refusals == 0 || refusals == tries {
		t.Error("the damage should hit both used and unused bytes")
	}
}

func FuzzOpen(f *testing.F) {
	h := randomHistory(f, rand.New(rand.NewPCG(7, 0)), 3)
	f.Add(uint32(3*os.Getpagesize()+10), []byte{0xFF})
	f.Fuzz(func(t *testing.T, at uint32, noise []byte) {
		image := bytes.Clone(h.images[2])
		copy(image[int(at)%len(image):], noise)
		held, refused := openImage(t, filepath.Join(t.TempDir(), storage.FileName), image)
		if refused == nil && !maps.Equal(held, h.held[2]) {
			t.Fatal("it opens with other records")
		}
	})
}

// A commit writes its pages, syncs, and then writes its meta page. A power cut
// leaves any of the sectors of the step that it interrupts.
func TestAPowerCutIsNoDamage(t *testing.T) {
	const (
		sector  = 512
		commits = 40
	)
	random := rand.New(rand.NewPCG(8, 0))
	h := randomHistory(t, random, commits)
	path := filepath.Join(t.TempDir(), storage.FileName)
	metaEnd := metaPages * os.Getpagesize()
	for n := 1; n < commits; n++ {
		after := h.images[n]
		before := make([]byte, len(after))
		copy(before, h.images[n-1])

		// inPages is cut off in the first step, and inMeta in the second.
		inPages := bytes.Clone(before)
		inMeta := slices.Concat(before[:metaEnd], after[metaEnd:])
		for at := 0; at < len(after); at += sector {
			if random.IntN(2) == 0 {
				continue
			}
			if at < metaEnd {
				copy(inMeta[at:], after[at:at+sector])
			} else {
				copy(inPages[at:], after[at:at+sector])
			}
		}
		for _, image := range [][]byte{inPages, inMeta, after} {
			held, refused := openImage(t, path, image)
			must(t, refused)
			if !maps.Equal(held, h.held[n-1]) && !maps.Equal(held, h.held[n]) {
				t.Fatalf("commit %d is stored in part", n)
			}
		}
	}
}

func TestAnInterruptedFirstStartIsNoDamage(t *testing.T) {
	for name, leave := range map[string]func(path string) error{
		"a draft": func(path string) error {
			return os.WriteFile(filepath.Join(filepath.Dir(path), ".draft-1"), nil, 0o600)
		},
		"no marker": createIfNew,
		"format 1 before its first commit": func(path string) error {
			db, err := openDB(path, false)
			must(t, err)
			return db.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), storage.FileName)
			must(t, leave(path))
			for range 2 {
				s, err := Open(path, nil)
				must(t, err)
				must(t, s.Close())
			}
			must(t, os.Remove(path))
			if _, err := Open(path, nil); err == nil || !strings.Contains(err.Error(), "is missing") {
				t.Errorf("a deleted store gives %v", err)
			}
			must(t, os.Remove(path+markerSuffix))
			s, err := Open(path, nil)
			must(t, err)
			must(t, s.Close())
		})
	}
}

func TestALostRecordIsNoticed(t *testing.T) {
	path := filepath.Join(t.TempDir(), storage.FileName)
	whole := randomHistory(t, rand.New(rand.NewPCG(9, 0)), 1).images[0]
	switches := []byte("access/switches")
	for name, lose := range map[string]func(*bbolt.Tx) error{
		"record": func(tx *bbolt.Tx) error { return tx.Bucket(switches).Delete([]byte("whitelist")) },
		"bucket": func(tx *bbolt.Tx) error { return tx.DeleteBucket(switches) },
		"digest": func(tx *bbolt.Tx) error { return tx.Bucket([]byte(digestAt.Bucket)).Delete([]byte(digestAt.Key)) },
	} {
		must(t, os.WriteFile(path, whole, 0o600))
		db, err := openDB(path, false)
		must(t, err)
		must(t, errors.Join(db.Update(lose), db.Close()))
		if _, err := Open(path, nil); err == nil || !strings.Contains(err.Error(), "is lost") {
			t.Errorf("a lost %s gives %v", name, err)
		}
	}
}
