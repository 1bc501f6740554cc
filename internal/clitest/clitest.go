// Package clitest helps tests that run the real readyroom command as another process.
//
// The command must be on the PATH. A package of tests arranges that in its TestMain, by passing a main function
// to testscript.Main. A test then copies an example, starts a server in the copy, and waits for what it expects:
//
//	server := clitest.Start(t, clitest.CopyExample(t, "lobby"))
//	server.TypeLine("sim join Ada")
//	server.Await(server.Log, "Ada")
//
// Every helper fails the test on an error, and every process is killed when its test ends.
package clitest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// Timeout is how long a test waits for another process before it fails.
const Timeout = 30 * time.Second

const pollInterval = 10 * time.Millisecond

// Root is the top of the checkout, as seen from a package that is two folders below it.
// Tests run in the folder of their package, so every package that uses this one must be at that depth.
const Root = "../.."

// Must fails the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually polls a condition until it holds. After Timeout it fails the test with the message from describe.
func Eventually(t testing.TB, describe func() string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(Timeout)
	poll := time.Tick(pollInterval)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatal(describe())
		}
		<-poll
	}
}

// CopyExample returns a scratch copy of a folder of examples/, without any data from earlier runs.
// Its path has a space and an accent, so that every test covers such paths.
func CopyExample(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mon café")
	CopyFolder(t, filepath.Join(Root, "examples", name), dir)
	Must(t, os.RemoveAll(filepath.Join(dir, ".readyroom")))
	return dir
}

// resourceBlock matches a block of Lua whose first line is a comment with the path of a resource's file.
var resourceBlock = regexp.MustCompile("(?s)```lua\n-- (resources/\\S+)\n(.*?)```")

// CopyManualPage returns a scratch folder with the resources that a page of docs/ shows, such as "chat.md".
func CopyManualPage(t testing.TB, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(Root, "docs", page))
	Must(t, err)
	dir := t.TempDir()
	for _, block := range resourceBlock.FindAllStringSubmatch(string(text), -1) {
		WriteFile(t, filepath.Join(dir, block[1]), block[2])
	}
	return dir
}

// CopyFolder copies a folder with everything in it.
func CopyFolder(t testing.TB, from, to string) {
	t.Helper()
	Must(t, os.CopyFS(to, os.DirFS(from)))
}

// WriteFile writes a file, and creates the folders that lead to it.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(t, os.WriteFile(path, []byte(text), 0o600))
}

// EditFile replaces texts in a file. They are given as pairs of old and new.
func EditFile(t testing.TB, path string, pairs ...string) {
	t.Helper()
	text, err := os.ReadFile(path)
	Must(t, err)
	WriteFile(t, path, strings.NewReplacer(pairs...).Replace(string(text)))
}
