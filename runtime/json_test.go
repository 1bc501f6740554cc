package runtime_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/lua/luajson"
)

func TestJSON(t *testing.T) {
	vm := newVM(t, library(), testLimits)
	cases := []luaCase{
		{`json.encode(json.decode('[[],{},null,{"a":null},[1,null,null]]'))`, `[[],{},null,{"a":null},[1,null,null]]`},
		{
			`json.encode(json.decode('[76561198000000001,1.0,1e21,"\\u00e9\\n"]'))`,
			`[76561198000000001,1.0,1e+21,"é\n"]`,
		},
		{`json.decode('{"a":null}').a, next(json.decode('{"a":null}'))`, "nil, nil"},
		{`json.encode({}), json.encode({1, nil, 3}), json.encode({[2] = 1})`, "{}, [1,null,3], [null,1]"},
		{`json.encode({[1e9] = 1}), json.encode({1, x = 2})`, `{"1000000000":1}, {"1":1,"x":2}`},
		{`json.encode({1, ["1"] = 2})`, `nil, a table has both the key 1 and the key "1"`},
		{`json.encode({[1.5] = 2})`, "nil, only string and integer keys"},
		{`json.encode({f = pairs})`, "nil, a function has no JSON form"},
		{`json.encode(1/0)`, "nil, inf has no JSON form"},
		{`json.encode("\xff")`, "nil, a string is not valid UTF-8"},
		{`json.encode(_G._G and {_G})`, "nil, "},
		{`json.decode("18446744073709551615")`, "nil, invalid_json, the number 18446744073709551615 does not fit"},
		{`json.decode("[1] x")`, "nil, invalid_json, text after the value"},
		{`json.decode("")`, "nil, invalid_json, unexpected EOF"},
		{`json.decode(("["):rep(100000))`, "nil, invalid_json, nested over 64 deep"},
	}
	for _, c := range cases {
		if got := evaluate(t, vm, "return "+c.source); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.source, got, c.want)
		}
	}
}

func FuzzJSONRoundTrip(f *testing.F) {
	f.Add([]byte(`{"a":[1,null,{"b":null}],"c":"\u2028","d":-1.5e3,"e":[]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var decoder luajson.Decoder
		v, err := decoder.Decode(data)
		if err != nil {
			return
		}
		encoded, err := luajson.Encoder{MaxBytes: 1 << 30}.Append(nil, v)
		var want, got any
		err = errors.Join(err, json.Unmarshal(data, &want), json.Unmarshal(encoded, &got))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s came back as %s, %v", data, encoded, err)
		}
	})
}
