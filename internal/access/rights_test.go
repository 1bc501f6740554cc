package access_test

import (
	"testing"

	"github.com/readyroom/readyroom/internal/access"
	"github.com/readyroom/readyroom/internal/storage"
)

func TestGrantsThatFormat1CutShortStillOpen(t *testing.T) {
	s := storage.Memory()
	s.PutNow("access/grants", "ada", []byte(`{"permissions":["shop.a"`))
	s.PutNow("access/grants", "bob", []byte(`{"permissions":[`))
	rights := access.OpenRights(s)
	if err := s.Unreadable(); err != nil || !rights.Allows("ada", "shop.a") {
		t.Errorf("ada has %v: %v", rights.Of("ada"), err)
	}
}

func TestARightThatIsNotUTF8CostsNoOtherRight(t *testing.T) {
	codec := storage.JSON[access.Grants]()
	grants, err := codec.Decode(codec.Encode(access.Grants{Permissions: []string{"a\xff", "b"}}))
	if err != nil || !grants.Allow("b") {
		t.Errorf("%v: %v", grants, err)
	}
}
