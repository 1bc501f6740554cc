package stdlib

import "testing"

func TestEachListedWriteIsTheFirstNameOfAFunction(t *testing.T) {
	for _, name := range writesAndSends {
		if first := Described().Bindings[name].Name; first != name {
			t.Errorf("%s is defined as %q, so its refusals are not logged", name, first)
		}
	}
}
