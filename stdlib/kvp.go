package stdlib

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/readyroom/readyroom/host"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	maxKVPKey     = 256
	maxKVPValue   = 64 << 10
	maxKVPEntries = 4096
	maxKVPBytes   = 1 << 20

	errKVPKey     = rt.Reason("invalid_key")
	errNilValue   = rt.Reason("nil_value")
	errValueType  = rt.Reason("unsupported_value_type")
	errValueSize  = rt.Reason("value_too_large")
	errEntryQuota = rt.Reason("entry_quota_exceeded")
	errByteQuota  = rt.Reason("byte_quota_exceeded")
	errNotNumeric = rt.Reason("value_not_numeric")
	errOverflow   = rt.Reason("integer_overflow")
	errStorage    = rt.Reason("storage_failed")
)

func defineKVP(a api) {
	a.define(kvpGet, "Open77.kvp.get", "GetResourceKvp")
	a.define(kvpSet, "Open77.kvp.set", "SetResourceKvp")
	a.define(func(i *host.Instance, key string) bool { return kvpOf(i).Has(key) }, "Open77.kvp.has")
	a.define(func(i *host.Instance, key string) bool { return kvpOf(i).Delete(key) }, "Open77.kvp.delete", "DeleteResourceKvp")
	a.define(kvpKeys, "Open77.kvp.keys")
	a.define(kvpFind, "Open77.kvp.find")
	a.define(kvpClear, "Open77.kvp.clear")
	a.define(kvpIncrement, "Open77.kvp.increment")
	a.define(func(t *rt.Thread, i *host.Instance, key string, v rt.Value) (bool, error) {
		return kvpCompareAndSet(t, i, key, rt.Nil, v)
	}, "Open77.kvp.setIfAbsent")
	a.define(kvpCompareAndSet, "Open77.kvp.compareAndSet")
	a.define(func(i *host.Instance) map[string]int {
		return map[string]int{"entries": kvpOf(i).Len(), "bytes": kvpOf(i).Bytes(), "maxEntries": maxKVPEntries, "maxBytes": maxKVPBytes}
	}, "Open77.kvp.stats")
}

type ownKVP struct{ *host.Values }

func kvpOf(i *host.Instance) *host.Values {
	own := host.Local[ownKVP](i)
	if own.Values == nil {
		own.Values = i.Host.Values("kvp/" + i.Name())
	}
	return own.Values
}

func kvpGet(t *rt.Thread) int {
	key := t.StringArg(1)
	if t.Charge(8); key == "" || len(key) > maxKVPKey {
		return t.Fail(rt.Nil, errKVPKey)
	}
	v, _ := kvpOf(host.InstanceOf(t)).Get(key)
	return t.Return(cmp.Or(v, t.Arg(2)))
}

// kvpType gives the name of a value's type, or "" if it cannot be stored.
func kvpType(v rt.Value) string {
	switch v := v.(type) {
	case rt.Int:
		return "integer"
	case rt.Float:
		if host.IsFinite(float64(v)) {
			return "float"
		}
	case rt.String, rt.Bool:
		return rt.TypeName(v)
	}
	return ""
}

func kvpSet(t *rt.Thread, i *host.Instance, key string, v rt.Value) error {
	const mostBesideText = 9
	values := kvpOf(i)
	s, _ := v.(rt.String)
	switch {
	case key == "" || len(key) > maxKVPKey:
		return errKVPKey
	case rt.IsNil(v):
		return errNilValue
	case kvpType(v) == "":
		return errValueType
	case len(s) > maxKVPValue:
		return errValueSize
	case !values.Has(key) && values.Len() >= maxKVPEntries:
		return errEntryQuota
	case values.Bytes()-values.BytesOf(key)+len(key)+max(len(s)+1, mostBesideText) > maxKVPBytes:
		return errByteQuota
	case i.Host.Store.Err() != nil:
		return errStorage
	}
	t.ChargeBytes(len(s))
	values.Set(key, v)
	return nil
}

func kvpKeys(t *rt.Thread, i *host.Instance, prefix *string, limit *int) []string {
	t.Charge(16 * kvpOf(i).Len())
	keys := slices.DeleteFunc(kvpOf(i).Keys(), func(key string) bool { return !strings.HasPrefix(key, orDefault(prefix, "")) })
	return keys[:min(len(keys), max(orDefault(limit, maxKVPEntries), 0))]
}

type kvpRow struct {
	Key, Type string
	Value     rt.Value
}

func kvpFind(t *rt.Thread, i *host.Instance, prefix *string, limit *int) (rows []kvpRow) {
	for _, key := range kvpKeys(t, i, prefix, limit) {
		v, _ := kvpOf(i).Get(key)
		rows = append(rows, kvpRow{key, kvpType(v), v})
	}
	return rows
}

func kvpClear(t *rt.Thread, i *host.Instance, prefix *string) int {
	keys := kvpKeys(t, i, prefix, nil)
	for _, key := range keys {
		kvpOf(i).Delete(key)
	}
	return len(keys)
}

func kvpIncrement(t *rt.Thread, i *host.Instance, key string, delta rt.Value) (sum rt.Value, err error) {
	old, _ := kvpOf(i).Get(key)
	if old = cmp.Or[rt.Value](old, rt.Int(0)); rt.IsNil(delta) {
		delta = rt.Int(1)
	}
	if rt.TypeName(old) != "number" || rt.TypeName(delta) != "number" {
		return nil, errNotNumeric
	}
	x, _ := rt.ToFloat(old)
	y, _ := rt.ToFloat(delta)
	sum = rt.Float(x + y)
	if a, whole := old.(rt.Int); whole {
		if b, whole := delta.(rt.Int); whole {
			if sum = a + b; b > 0 && a > math.MaxInt64-b || b < 0 && a < math.MinInt64-b {
				return nil, errOverflow
			}
		}
	}
	return sum, kvpSet(t, i, key, sum)
}

func kvpCompareAndSet(t *rt.Thread, i *host.Instance, key string, expected, v rt.Value) (bool, error) {
	if old, _ := kvpOf(i).Get(key); cmp.Or(old, rt.Nil) != expected {
		return false, nil
	}
	return true, kvpSet(t, i, key, v)
}
