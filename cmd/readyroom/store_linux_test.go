package main

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestAFullDiskLosesNoMovedValue(t *testing.T) {
	t.Parallel()
	dir := format1Folder(t)
	p := start(t, dir)
	var usual unix.Rlimit
	must(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, nil, &usual))
	must(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 0, Max: usual.Max}, nil))
	p.typeLine(`lua keeper Open77.kvp.set("waiting", 1)`)
	p.await(p.log, "cannot write")

	for _, change := range []string{
		`set("moved", true)`, `delete("yes")`, `clear("coins:")`,
		`compareAndSet("no", false, nil)`, `increment("integer")`,
	} {
		p.typeLine(`lua keeper print("answer", Open77.kvp.` + change + `)`)
		answer, _ := p.await(p.log, "answer\t")
		expectText(t, answer, "storage_write_failed")
	}

	must(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &usual, nil))
	p.await(p.log, "takes writes again")
	p.quit()
	expectFormat1Data(t, dir)
}
