package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
)

// bbolt trusts its own pages. One wrong bit in them can make it drop the last commit in
// silence, follow a loop until memory runs out, or crash on a goroutine of its own. So the
// pages are checked here first. These are the sizes, offsets and flags of bbolt's version 2.
const (
	pageHeaderBytes   = 16
	elementBytes      = 16
	bucketHeaderBytes = 16
	pageIDBytes       = 8

	// A page starts with its id, which is followed by these.
	pageKindAt     = 8
	pageCountAt    = 10
	pageOverflowAt = 12

	// These are the offsets in an element of a branch, and then in an element of a leaf.
	branchOffsetAt  = 0
	branchKeySizeAt = 4
	branchChildAt   = 8
	leafFlagsAt     = 0
	leafOffsetAt    = 4
	leafKeySizeAt   = 8
	leafValueSizeAt = 12

	// A file starts with its meta pages. The offsets in those count from the end of the header.
	metaPages       = 2
	metaRootAt      = 16
	metaFreelistAt  = 32
	metaPageCountAt = 40
	metaCommitAt    = 48
	metaChecksumAt  = 56

	// These are the kinds of page.
	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10

	// These are the flags of a leaf's element.
	plainElement  = 0
	bucketElement = 1

	// longFreelist, as a page's count, says that the real count is its first item.
	longFreelist = 0xFFFF
)

var (
	errCutShort  = errors.New("it is cut short")
	errMalformed = errors.New("a page is malformed")
)

func uint32At(data []byte, at int) uint64 { return uint64(binary.NativeEndian.Uint32(data[at:])) }

func uint64At(data []byte, at int) uint64 { return binary.NativeEndian.Uint64(data[at:]) }

// page is the bytes of a page, with its header and any overflow.
type page []byte

func (p page) id() uint64       { return uint64At(p, 0) }
func (p page) kind() uint16     { return binary.NativeEndian.Uint16(p[pageKindAt:]) }
func (p page) count() int       { return int(binary.NativeEndian.Uint16(p[pageCountAt:])) }
func (p page) overflow() uint64 { return uint32At(p, pageOverflowAt) }

// element is an entry of a branch, with a child, or of a leaf, with flags and a value.
type element struct {
	key, value   []byte
	child, flags uint64
}

// element returns the nth entry of a page, or an error if that does not lie within the page.
func (p page) element(n int) (e element, err error) {
	start := pageHeaderBytes + n*elementBytes
	if start+elementBytes > len(p) {
		return e, errMalformed
	}

	rest := p[start:]
	var offset, keyBytes, valueBytes uint64
	if p.kind() == branchPage {
		offset = uint32At(rest, branchOffsetAt)
		keyBytes = uint32At(rest, branchKeySizeAt)
		e.child = uint64At(rest, branchChildAt)
	} else {
		e.flags = uint32At(rest, leafFlagsAt)
		offset = uint32At(rest, leafOffsetAt)
		keyBytes = uint32At(rest, leafKeySizeAt)
		valueBytes = uint32At(rest, leafValueSizeAt)
	}

	if keyBytes == 0 || offset+keyBytes+valueBytes > uint64(len(rest)) {
		return e, errMalformed
	}
	e.key = rest[offset:][:keyBytes]
	e.value = rest[offset+keyBytes:][:valueBytes]
	return e, nil
}

// pageChecker walks the pages of a file's newest commit.
type pageChecker struct {
	file     *os.File
	pageSize uint64
	visited  []bool // It has an entry for each page of that commit, by id.
}

// checkPages makes sure that bbolt will open the newest commit, and that it can follow every
// reference in it safely. bbolt's own check then covers the order of keys and the free pages.
func checkPages(path string, pageSize int) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}

	c := pageChecker{file: file, pageSize: uint64(pageSize)}
	pagesInFile := uint64(info.Size()) / c.pageSize
	if pagesInFile < metaPages {
		return errCutShort
	}
	meta, err := c.newestMeta()
	if err != nil {
		return err
	}
	pages := uint64At(meta, metaPageCountAt)
	if pages > pagesInFile {
		return errCutShort
	}

	c.visited = make([]bool, pages)
	if err := c.checkFreelist(uint64At(meta, metaFreelistAt)); err != nil {
		return err
	}
	return c.checkTree(uint64At(meta, metaRootAt), nil, bucketElement)
}

// read returns a number of consecutive pages.
func (c *pageChecker) read(id, pages uint64) (page, error) {
	data := make(page, pages*c.pageSize)
	_, err := c.file.ReadAt(data, int64(id*c.pageSize))
	return data, err
}

// newestMeta returns the meta page of the last commit, without its header. It requires both meta pages to be valid,
// as there is no telling whether a bad page was the newer. What a meta page says lies within one sector, so a
// power cut leaves it either old or new.
func (c *pageChecker) newestMeta() (newest []byte, err error) {
	for id := range uint64(metaPages) {
		p, err := c.read(id, 1)
		if err != nil {
			return nil, err
		}
		meta := p[pageHeaderBytes:]
		hash := fnv.New64a()
		_, _ = hash.Write(meta[:metaChecksumAt])
		if hash.Sum64() != uint64At(meta, metaChecksumAt) {
			return nil, errors.New("a meta page has changed, so the last commit may be lost")
		}
		if newest == nil || uint64At(meta, metaCommitAt) > uint64At(newest, metaCommitAt) {
			newest = meta
		}
	}
	return newest, nil
}

func (c *pageChecker) isDataPage(id uint64) bool {
	return id >= metaPages && id < uint64(len(c.visited))
}

// visit returns a page with its overflow. It fails if anything else has referred to that page.
func (c *pageChecker) visit(id uint64) (page, error) {
	if !c.isDataPage(id) || c.visited[id] {
		return nil, fmt.Errorf("a reference to page %d is wrong", id)
	}
	c.visited[id] = true
	p, err := c.read(id, 1)
	switch {
	case err != nil:
		return nil, err
	case p.id() != id || !c.isDataPage(id+p.overflow()):
		return nil, errMalformed
	case p.overflow() > 0:
		return c.read(id, 1+p.overflow())
	}
	return p, nil
}

// checkFreelist checks that the list of free pages names only data pages, and none of its own.
func (c *pageChecker) checkFreelist(id uint64) error {
	p, err := c.visit(id)
	if err != nil {
		return err
	}
	items := p[pageHeaderBytes:]
	count := uint64(p.count())
	if count == longFreelist {
		count = uint64At(items, 0)
		items = items[pageIDBytes:]
	}

	if p.kind() != freelistPage || count > uint64(len(items)/pageIDBytes) {
		return errMalformed
	}
	for n := range int(count) {
		free := uint64At(items, n*pageIDBytes)
		isOwnPage := free >= id && free <= id+p.overflow()
		if !c.isDataPage(free) || isOwnPage {
			return errMalformed
		}
	}
	return nil
}

// checkTree checks a page and all below it. firstKey is what the page's parent has for it, if it
// has a parent, and flags is what the elements of its leaves must have.
func (c *pageChecker) checkTree(id uint64, firstKey []byte, flags uint64) error {
	p, err := c.visit(id)
	if err != nil {
		return err
	}
	if firstKey != nil {
		first, err := p.element(0)
		if err != nil || p.count() == 0 || !bytes.Equal(first.key, firstKey) {
			return errMalformed
		}
	}

	if p.kind() != branchPage {
		return c.checkLeaf(p, flags)
	}
	if p.count() == 0 {
		return errMalformed
	}
	for n := range p.count() {
		e, err := p.element(n)
		if err != nil {
			return err
		}
		if err := c.checkTree(e.child, e.key, flags); err != nil {
			return err
		}
	}
	return nil
}

// checkLeaf checks that all elements of a leaf have the given flags, and checks the buckets among them.
func (c *pageChecker) checkLeaf(p page, flags uint64) error {
	if p.kind() != leafPage {
		return errMalformed
	}
	for n := range p.count() {
		e, err := p.element(n)
		if err != nil || e.flags != flags {
			return errMalformed
		}
		if flags == bucketElement {
			if err := c.checkBucket(e.value); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkBucket checks the value that stands for a bucket: the id of its root, or 0 and then its only page.
func (c *pageChecker) checkBucket(value []byte) error {
	if len(value) < bucketHeaderBytes {
		return errMalformed
	}
	if root := uint64At(value, 0); root != 0 {
		return c.checkTree(root, nil, plainElement)
	}
	inline := page(value[bucketHeaderBytes:])
	if len(inline) < pageHeaderBytes || inline.id() != 0 {
		return errMalformed
	}
	return c.checkLeaf(inline, plainElement)
}
