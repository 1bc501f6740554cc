package stdlib_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/readyroom/readyroom/host"
	"github.com/readyroom/readyroom/host/catalog"
	"github.com/readyroom/readyroom/internal/datafiles"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// withFolders runs Lua in a, whose folder is beside that of b, which has a secret.
func withFolders(t *testing.T, code string) (h *enginetest.Host, root string) {
	root, s := t.TempDir(), setup
	in := func(name string) string { return filepath.Join(root, name) }
	if err := errors.Join(
		os.MkdirAll(in("a/data"), 0o700),
		os.MkdirAll(in("b/data"), 0o700),
		os.WriteFile(in("b/data/secret"), []byte("x"), 0o600),
		os.WriteFile(in("a/shipped.json"), []byte("\uFEFF{\"a\": [1,], // c\r\n}"), 0o600),
		os.Symlink("../../b/data", in("a/data/link")),
		os.Symlink(in("b/data/secret"), in("a/absolute")),
	); err != nil {
		t.Fatal(err)
	}
	s.Prepare = func(public *host.Host) {
		h := engine.Behind(public)
		datafiles.SetLocator(h, func(b *catalog.Bundle) (string, error) { return in(b.Name), nil })
	}
	return s.Start(t, files{"a": "local io = Open77.io " + code}, "limits.resultMiB=32"), root
}

func TestFiles(t *testing.T) {
	h, _ := withFolders(t, `
		print(io.write("é x/a.txt", "one"), io.append("é x\\a.txt", "\0two"),
			#io.read("./é x/a.txt"), io.stat("é x/a.txt").size, io.stat("é x").type)
		print(io.copy("é x/a.txt", "b"), io.move("b", "c/d"), io.exists("b"),
			io.makeDirectory("e"), #io.list(), io.remove("c/d"))
		print(io.writeJson("j", {id = 76561198000000101}), io.readJson("j").id)
		print(SaveResourceFile("a", "saved.json", LoadResourceFile("a", "shipped.json")),
			io.readJson("saved.json").a[1], #LoadResourceFile("a", "saved.json") > 0)
		print(io.read("none")) print(io.read("e")) print(io.list("none"))
		print(io.write("big", ("x"):rep(16 << 20)), io.append("big", "x"))
		print(io.write("big", ("x"):rep((16 << 20) + 1)))
		print(io.readJson("é x/a.txt"))
		print(io.writeJson("j", print)) print(io.readJson("j").id)`)
	h.Expect(
		"a: true true 7 7 directory",
		"a: true true false true 3 true",
		"a: true 76561198000000101",
		"a: true 1 true",
		"a: nil not_found",
		"a: nil not_a_file",
		"a: nil not_found",
		"a: true false file_too_large",
		"a: false file_too_large",
		"WRN a: a/main.lua:12: invalid_json: é x/a.txt:1: ...",
		"a: nil invalid_json",
		"WRN ...",
		"a: false json_encode_failed",
		"a: 76561198000000101",
	)
}

func TestCopyAndMoveReplaceAFileOnlyWhenTold(t *testing.T) {
	h, _ := withFolders(t, `io.write("old", "1") io.write("new", "2") io.makeDirectory("folder")
		print(io.copy("new", "old")) print(io.move("new", "old")) print(io.read("old"), io.read("new"))
		print(io.copy("new", "old", true), io.read("old"))
		io.write("new", "3") print(io.move("new", "old", true), io.read("old"), io.exists("new"))
		print(io.move("old", "folder")) print(io.move("old", "folder", true)) print(io.copy("old", "folder", true))
		print(io.move("none", "made/x")) print(io.exists("made"))`)
	h.Expect("a: false already_exists", "a: false already_exists", "a: 1 2", "a: true 2", "a: true 3 false",
		"a: false already_exists", "a: false not_a_file", "a: false not_a_file", "a: false not_found", "a: false")
}

func TestFilesAndFoldersAreToldApart(t *testing.T) {
	h, _ := withFolders(t, `io.write("d/b.txt", "abc") io.write("d/empty", "") io.makeDirectory("d/a")
		print(json.encode(io.list("d")))
		print(io.stat("d/b.txt").modifiedUtc:match("^%d+%-%d+%-%d+T.*Z$") ~= nil, io.stat("d").size)
		print(io.remove("d/a"))
		print(io.list("d/b.txt"))
		print(io.makeDirectory("d/b.txt"))
		print(io.write("d/b.txt/x", ""))
		print(io.makeDirectory("d/a"), io.exists("d/b.txt/x"), io.exists("../x"))
		print(LoadResourceFile("a")) print(SaveResourceFile("a", "x", {}))`)
	h.Expect(
		`a: [{"name":"a","type":"directory"},{"name":"b.txt","type":"file","size":3},`+
			`{"name":"empty","type":"file","size":0}]`,
		"a: true nil",
		"a: false not_a_file",
		"a: nil not_a_directory",
		"a: false not_a_directory",
		"a: false not_a_directory",
		"a: true false nil path_outside_resource",
		"a: nil invalid_argument",
		"a: false invalid_argument",
	)
}

func TestNoPathLeadsToAnotherResourceOrToCode(t *testing.T) {
	h, root := withFolders(t, `io.write("own", "x")
		for _, path in ipairs({"../../b/data/secret", "x/../../open77.lua",
			"..\\..\\b\\data\\secret", "link/secret"}) do
			for _, try in ipairs({io.read, io.stat, io.remove, io.readJson,
				function(p) return LoadResourceFile("a", p) end,
				function(p) return io.write(p, "y") end, function(p) return io.append(p, "y") end,
				function(p) return io.move("own", p) end, function(p) return io.copy(p, "own") end}) do
				local _, reason = try(path)
				assert(reason == "path_outside_resource", path .. " " .. tostring(reason))
			end
		end
		print(LoadResourceFile("a", "absolute"))
		print(io.read("/etc/hostname"))
		print(io.write("x.LUA", ""))
		print(io.move("own", "x.lua"))
		print(LoadResourceFile("b", "secret")) print(SaveResourceFile("b", "secret", ""))`)
	h.Expect("a: nil path_outside_resource", "a: nil invalid_path", "a: false invalid_path", "a: false invalid_path",
		"a: nil cross_resource_read_denied", "a: false cross_resource_write_denied")
	if secret, _ := os.ReadFile(filepath.Join(root, "b/data/secret")); string(secret) != "x" {
		t.Errorf("the secret is now %q", secret)
	}
}

func TestResourcesShareNoTable(t *testing.T) {
	setup.Start(t, files{
		"a": `
			getmetatable("").__index.upper = nil
			getmetatable(exports).__call = nil
			getmetatable(MySQL.query).__call = nil
			Open77.database.single.await = nil Open77.kvp.get = nil rawset(GlobalState, "x", 1)
			print(getmetatable(vector2(1, 2)), getmetatable(GlobalState),
				getmetatable(json.null), (pcall(setmetatable, json.null, {})))`,
		"b": `
			print(("x"):upper(), exports("e", print), type(Open77.database.single.await),
				type(Open77.kvp.get), GlobalState.x, pcall(MySQL.isReady))`,
	}).Expect(
		"a: Open77.vector2 global statebag nil false",
		"b: X true function function nil true false database_unavailable",
	)
}
