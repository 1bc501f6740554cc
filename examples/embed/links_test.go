package main

import (
	"os/exec"
	"strings"
	"testing"
)

// optional has the import paths of what a program links only by importing the package that needs it.
var optional = []string{
	"github.com/go-sql-driver/mysql",
	"github.com/nats-io/",
	"github.com/prometheus/",
	"github.com/readyroom/readyroom/host/arena",
	"go.etcd.io/bbolt",
}

func TestTheCoreLinksNoOptionalService(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, listing)
	}
	if !strings.Contains(string(listing), "/readyroom/stdlib\n") {
		t.Fatalf("the example does not link stdlib:\n%s", listing)
	}

	for linked := range strings.FieldsSeq(string(listing)) {
		for _, path := range optional {
			if strings.HasPrefix(linked, path) {
				t.Errorf("a program with only the core links %s", linked)
			}
		}
	}
}
