package cli

import "golang.org/x/sys/windows"

// replaceProcess always returns, since Windows cannot replace a process. It ends the stopped server's read of
// stdin, which would otherwise take the first line that is typed for the next server.
func replaceProcess() {
	_ = windows.CancelIoEx(windows.Stdin, nil) // It fails if no read is waiting.
}
