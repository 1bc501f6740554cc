package cli_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/readyroom/readyroom/cmd/cli"
	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/runtime"
)

func TestRunServesAFolderAndKeepsWhatItStores(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(filepath.Join(dir, "resources"), fstest.MapFS{
		"counter/open77.lua": {Data: []byte(`server_script "main.lua"`)},
		"counter/main.lua":   {Data: []byte(`CreateThread(function() Report(Open77.kvp.increment("runs", 1)) end)`)},
	})
	if err != nil {
		t.Fatal(err)
	}

	var reported []string
	for range 2 {
		ctx, stop := context.WithCancel(t.Context())
		report := func(library *runtime.Library) {
			library.Set("Report", func(runs string) {
				reported = append(reported, runs)
				stop()
			})
		}
		options := cli.Options{Modules: []host.Module{report}}
		if err := cli.Run(ctx, dir, options, "network.listen=127.0.0.1:0", "logging.level=warn"); err != nil {
			t.Fatal(err)
		}
		stop()
	}
	hosttest.ExpectLines(t, reported, "1", "2")
}

func TestAWrongFolderOrSettingIsAnError(t *testing.T) {
	_, noFolder := cli.Simulate("nowhere", cli.Options{})
	noSetting := cli.Run(t.Context(), t.TempDir(), cli.Options{}, "network.lisen=:1")
	hosttest.ExpectLines(t, []string{noFolder.Error(), noSetting.Error()},
		"nowhere is not a folder...", `...unknown key "network.lisen"...`)
}

func TestANilModuleIsNamedByItsPlaceInTheOptions(t *testing.T) {
	defer func() { hosttest.ExpectLines(t, []string{fmt.Sprint(recover())}, "host: module 1 of 1 is nil") }()
	_, _ = cli.Simulate(t.TempDir(), cli.Options{Modules: []host.Module{nil}})
}
