package logs_test

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/readyroom/readyroom/internal/logs"
)

func TestEachLineOfAQueueIsWrittenInOrderOrCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const lines = 20_000
		reader, writer := io.Pipe()
		dropped := 0
		queue := logs.NewQueue(writer, func(count int) { dropped += count })
		for n := range lines {
			fmt.Fprintln(queue, n, strings.Repeat("x", 1000))
		}
		if queue.Flush() {
			t.Error("Flush reports success though nothing reads")
		}
		go func() {
			queue.Flush()
			writer.Close()
		}()
		read, last := 0, -1
		for scanner := bufio.NewScanner(reader); scanner.Scan(); read++ {
			var n int
			if _, err := fmt.Sscan(scanner.Text(), &n); err != nil || n <= last {
				t.Fatalf("%.20q follows line %d", scanner.Text(), last)
			}
			last = n
		}
		if dropped == 0 || read+dropped != lines {
			t.Errorf("%d lines were read and %d dropped, of %d", read, dropped, lines)
		}
	})
}
