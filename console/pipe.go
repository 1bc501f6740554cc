package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/readyroom/readyroom/internal/consoleio"
)

var errLineTooLong = fmt.Errorf("a line is longer than the limit of %d KiB", consoleio.MaxLineBytes>>10)

// ServePipe runs the lines of in, one at a time, until it ends or ctx does, and writes the replies to out.
// The lines count as the process's own, as in ExecuteLocal, so they can read its files and run Lua. The loop
// writes a resource's late replies to out too, so out must not block.
func (c *Console) ServePipe(ctx context.Context, in io.Reader, out io.Writer) {
	decoded := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	lines := bufio.NewReaderSize(decoded, consoleio.MaxLineBytes)
	for ctx.Err() == nil {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			fmt.Fprintln(out, consoleio.ErrorLine(errLineTooLong))
			err = skipLine(lines)
		} else {
			fmt.Fprint(out, consoleio.RunLocal(ctx, c.ExecuteLocal, string(line), out))
		}
		if err != nil {
			return
		}
	}
}

// skipLine discards the rest of a line, however long it is.
func skipLine(lines *bufio.Reader) error {
	for {
		if _, err := lines.ReadSlice('\n'); !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}
