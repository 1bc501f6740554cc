package stdlib

import (
	"cmp"
	"fmt"
	"math"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxKVPKey   = 256
	maxKVPValue = 64 << 10

	// What reading, writing and listing one key spend, in instructions.
	kvpReadCost  = 8
	kvpWriteCost = 128
	kvpListCost  = 16

	errKVPKey          = rt.Reason("invalid_key")
	errKVPLimit        = rt.Reason("invalid_limit")
	errNilValue        = rt.Reason("nil_value")
	errValueType       = rt.Reason("unsupported_value_type")
	errNotFinite       = rt.Reason("invalid_number")
	errValueSize       = rt.Reason("value_too_large")
	errEntryQuota      = rt.Reason("entry_quota_exceeded")
	errByteQuota       = rt.Reason("byte_quota_exceeded")
	errNotNumeric      = rt.Reason("value_not_numeric")
	errDeltaNotNumeric = rt.Reason("delta_not_numeric")
	errIntegerOverflow = rt.Reason("integer_overflow")
	errNumberOverflow  = rt.Reason("number_overflow")
	errStorage         = rt.Reason("storage_write_failed")
)

func defineKVP(a API) {
	a.Define(kvpGet, "Open77.kvp.get", "GetResourceKvp")
	a.Define(kvpSet, "Open77.kvp.set", "SetResourceKvp")
	a.Define(kvpHas, "Open77.kvp.has")
	a.Define(kvpDelete, "Open77.kvp.delete", "DeleteResourceKvp")
	a.Define(kvpKeys, "Open77.kvp.keys")
	a.Define(kvpFind, "Open77.kvp.find")
	a.Define(kvpClear, "Open77.kvp.clear")
	a.Define(kvpIncrement, "Open77.kvp.increment")
	a.Define(kvpSetIfAbsent, "Open77.kvp.setIfAbsent")
	a.Define(kvpCompareAndSet, "Open77.kvp.compareAndSet")
	a.Define(kvpStats, "Open77.kvp.stats")
}

// ownKVP caches a resource's table of stored values, so that a call need not look it up by name.
type ownKVP struct{ *engine.Values }

func kvpOf(i *engine.Instance) *engine.Values {
	own := engine.Local[ownKVP](i)
	if own.Values == nil {
		own.Values = i.Host.Values("kvp/" + i.Name())
	}
	return own.Values
}

func checkKVPKey(key string) error {
	if key == "" || len(key) > maxKVPKey {
		return errKVPKey
	}
	return nil
}

func kvpGet(t *rt.Thread) int {
	t.Charge(kvpReadCost)
	key := t.StringArg(1)
	if err := checkKVPKey(key); err != nil {
		return t.Fail(rt.Nil, err)
	}
	v, _ := kvpOf(engine.InstanceOf(t)).Get(key)
	return t.Return(rt.FirstOf(v, t.Arg(2)))
}

func kvpHas(i *engine.Instance, key string) (bool, error) {
	return kvpOf(i).Has(key), checkKVPKey(key)
}

func kvpDelete(i *engine.Instance, key string) (found bool, err error) {
	if err := checkKVPKey(key); err != nil {
		return false, err
	}
	if !kvpOf(i).Has(key) {
		return false, nil
	}
	if err := checkDisk(i); err != nil {
		return false, err
	}
	return kvpOf(i).Delete(key), nil
}

// checkDisk refuses a change while the disk refuses writes. Removals are refused too,
// or a script that copies a value and removes the original would lose both.
func checkDisk(i *engine.Instance) error {
	if i.Host.Store.Refusal() != nil {
		return errStorage
	}
	return nil
}

func maxKVPEntries(i *engine.Instance) int { return i.Host.Config.Limits.KVPKeys }

func maxKVPBytes(i *engine.Instance) int { return i.Host.Config.Limits.KVPMiB << 20 }

// checkStorable refuses all but a string, a boolean and a finite number.
func checkStorable(v rt.Value) error {
	switch v.Kind() {
	case rt.IntKind, rt.StringKind, rt.BoolKind:
		return nil
	case rt.FloatKind:
		if f, _ := v.Float(); !engine.IsFinite(f) {
			return errNotFinite
		}
		return nil
	case rt.NilKind:
		return errNilValue
	}
	return errValueType
}

func kvpSet(t *rt.Thread, i *engine.Instance, key string, v rt.Value) error {
	if err := cmp.Or(checkKVPKey(key), checkStorable(v)); err != nil {
		return err
	}

	values := kvpOf(i)
	text, _ := v.Text()
	growth := len(key) + engine.StoredSize(v) - values.BytesOf(key)
	switch {
	case len(text) > maxKVPValue:
		return errValueSize
	case !values.Has(key) && values.Len() >= maxKVPEntries(i):
		return errEntryQuota
	case growth > 0 && values.Bytes()+growth > maxKVPBytes(i):
		return errByteQuota
	}
	if err := checkDisk(i); err != nil {
		return err
	}

	t.Charge(kvpWriteCost)
	t.ChargeBytes(len(text))
	values.Set(key, v)
	return nil
}

// keysWithPrefix returns up to most keys that start with a prefix, and charges only for the keys that it returns.
func keysWithPrefix(t *rt.Thread, i *engine.Instance, prefix *string, most int64) []string {
	var keys []string
	for key := range kvpOf(i).KeysWithPrefix(orDefault(prefix, "")) {
		if int64(len(keys)) == most {
			break
		}
		keys = append(keys, key)
	}
	t.Charge(kvpListCost * (1 + len(keys)))
	return keys
}

func kvpKeys(t *rt.Thread, i *engine.Instance, prefix *string, limit rt.Value) ([]string, error) {
	if rt.IsNil(limit) {
		return keysWithPrefix(t, i, prefix, math.MaxInt64), nil
	}
	most, whole := rt.ToInt(limit)
	if !whole || most < 1 {
		return nil, fmt.Errorf("%w: it must be a whole number from 1 up", errKVPLimit)
	}
	return keysWithPrefix(t, i, prefix, most), nil
}

type kvpRow struct {
	Key, Type string
	Value     rt.Value
}

func kvpFind(t *rt.Thread, i *engine.Instance, prefix *string, limit rt.Value) (rows []kvpRow, err error) {
	keys, err := kvpKeys(t, i, prefix, limit)
	for _, key := range keys {
		v, _ := kvpOf(i).Get(key)
		row := kvpRow{Key: key, Type: rt.TypeName(v), Value: v}
		if _, isInteger := v.Int(); isInteger {
			row.Type = "integer"
		}
		rows = append(rows, row)
	}
	return rows, err
}

func kvpClear(t *rt.Thread, i *engine.Instance, prefix *string) (rt.Value, error) {
	if err := checkDisk(i); err != nil {
		return rt.Nil, err
	}
	keys := keysWithPrefix(t, i, prefix, math.MaxInt64)
	values := kvpOf(i)
	for _, key := range keys {
		values.Delete(key)
	}
	return rt.Int(len(keys)), nil
}

func kvpIncrement(t *rt.Thread, i *engine.Instance, key string, delta rt.Value) (rt.Value, error) {
	if rt.IsNil(delta) {
		delta = rt.Int(1)
	}
	old, found := kvpOf(i).Get(key)
	if !found {
		old = rt.Int(0)
	}
	switch {
	case rt.TypeName(delta) != "number":
		return rt.Nil, errDeltaNotNumeric
	case rt.TypeName(old) != "number":
		return rt.Nil, errNotNumeric
	}
	sum, err := addWithoutOverflow(old, delta)
	if err != nil {
		return rt.Nil, err
	}
	return sum, kvpSet(t, i, key, sum)
}

// addWithoutOverflow adds two numbers as Lua does, but refuses a sum that wraps around or is not finite.
func addWithoutOverflow(x, y rt.Value) (rt.Value, error) {
	a, aIsInteger := x.Int()
	b, bIsInteger := y.Int()
	if aIsInteger && bIsInteger {
		tooHigh := b > 0 && a > math.MaxInt64-b
		tooLow := b < 0 && a < math.MinInt64-b
		if tooHigh || tooLow {
			return rt.Nil, errIntegerOverflow
		}
		return rt.Int(a + b), nil
	}

	f, _ := rt.ToFloat(x)
	g, _ := rt.ToFloat(y)
	if !engine.IsFinite(f + g) {
		return rt.Nil, errNumberOverflow
	}
	return rt.Float(f + g), nil
}

func kvpSetIfAbsent(t *rt.Thread, i *engine.Instance, key string, v rt.Value) (bool, error) {
	if kvpOf(i).Has(key) {
		return false, nil
	}
	return true, kvpSet(t, i, key, v)
}

// kvpCompareAndSet compares as Lua's == does. Any division gives a float, so a
// script that computes what it expects would otherwise never match a stored integer.
func kvpCompareAndSet(t *rt.Thread, i *engine.Instance, key string, expected, v rt.Value) (bool, error) {
	if err := checkKVPKey(key); err != nil {
		return false, err
	}
	old, _ := kvpOf(i).Get(key)
	if !rt.RawEqual(old, expected) {
		return false, nil
	}
	if rt.IsNil(v) {
		_, err := kvpDelete(i, key)
		return true, err
	}
	return true, kvpSet(t, i, key, v)
}

type kvpUsage struct {
	Resource                           string
	Entries, Bytes                     int
	MaximumEntries, MaximumBytes       int
	MaximumKeyBytes, MaximumValueBytes int
}

func kvpStats(i *engine.Instance) kvpUsage {
	values := kvpOf(i)
	return kvpUsage{
		Resource:          i.Name(),
		Entries:           values.Len(),
		Bytes:             values.Bytes(),
		MaximumEntries:    maxKVPEntries(i),
		MaximumBytes:      maxKVPBytes(i),
		MaximumKeyBytes:   maxKVPKey,
		MaximumValueBytes: maxKVPValue,
	}
}
