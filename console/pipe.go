package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ServePipe runs the lines of in, one at a time, until it ends or ctx does.
func (c *Console) ServePipe(ctx context.Context, in io.Reader, out io.Writer) {
	lines := bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), MaxLineBytes)
	for ctx.Err() == nil {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			fmt.Fprintln(out, ErrorLine(fmt.Errorf("a line is longer than the limit of %d KiB", MaxLineBytes>>10)))
			for line = nil; errors.Is(err, bufio.ErrBufferFull); {
				_, err = lines.ReadSlice('\n')
			}
		}
		fmt.Fprint(out, c.runLocal(ctx, string(line), out))
		if err != nil {
			return
		}
	}
}
