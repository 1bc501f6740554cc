package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"

	"go.etcd.io/bbolt"

	"github.com/readyroom/readyroom/internal/storage"
)

// bbolt has no checksums on its data, so the store adds two. A record is a CRC-32
// of its key and value, followed by the value. One record holds the digest of all
// the others, which shows a record that is lost, extra, outdated or in another bucket.

// The store keeps its own two records at these addresses.
var (
	formatAt = storage.Address{Bucket: "store", Key: "format"}
	digestAt = storage.Address{Bucket: "store", Key: "digest"}
)

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, value)
}

// seal returns the record for a key's value.
func seal(key, value []byte) []byte {
	record := make([]byte, 0, crc32.Size+len(value))
	record = binary.BigEndian.AppendUint32(record, checksum(key, value))
	return append(record, value...)
}

// unseal checks a record, and returns the part of it that is the value.
func unseal(bucket string, key, record []byte) ([]byte, error) {
	if len(record) < crc32.Size || binary.BigEndian.Uint32(record) != checksum(key, record[crc32.Size:]) {
		return nil, fmt.Errorf("a record of %q has changed", bucket)
	}
	return record[crc32.Size:], nil
}

// digest is the sum of digestOf for a set of records. Being a sum, it can be updated for a
// change without reading the other records.
type digest uint64

const digestBytes = 8

// digestOf returns a hash of a record's address, and of the checksum that stands for its value.
func digestOf(at storage.Address, record []byte) digest {
	hash := fnv.New64a()
	// The checksum goes first, so that the rest spreads its bits over the whole hash.
	_, _ = hash.Write(record[:min(len(record), crc32.Size)])
	_, _ = hash.Write([]byte(at.Bucket + "\x00" + at.Key))
	return digest(hash.Sum64())
}

// readDigest returns the digest that a file has stored.
func readDigest(tx *bbolt.Tx) (digest, error) {
	key := []byte(digestAt.Key)
	var record []byte
	if bucket := tx.Bucket([]byte(digestAt.Bucket)); bucket != nil {
		record = bucket.Get(key)
	}
	value, err := unseal(digestAt.Bucket, key, record)
	if err != nil || len(value) != digestBytes {
		return 0, errors.New("its digest is lost")
	}
	return digest(binary.BigEndian.Uint64(value)), nil
}

func writeDigest(tx *bbolt.Tx, sum digest) error {
	key := []byte(digestAt.Key)
	value := binary.BigEndian.AppendUint64(nil, uint64(sum))
	return tx.Bucket([]byte(digestAt.Bucket)).Put(key, seal(key, value))
}
