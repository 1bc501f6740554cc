package terminal

import (
	"encoding/binary"
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// writeConsoleInput is a call of the system that package windows does not wrap.
var writeConsoleInput = windows.NewLazySystemDLL("kernel32.dll").NewProc("WriteConsoleInputW")

// resizeRecord is the system's INPUT_RECORD for a change of the screen's size.
type resizeRecord struct {
	EventType uint16
	_         uint16
	Size      windows.Coord
	_         [12]byte
}

// screenSize returns the size of the console, which is zero if the console has gone.
func screenSize() windows.Coord {
	var screen windows.ConsoleScreenBufferInfo
	_ = windows.GetConsoleScreenBufferInfo(windows.Handle(os.Stdout.Fd()), &screen)
	return screen.Size
}

// eraseLine returns the text that blanks the cursor's line, and moves the cursor to its start. It has spaces, since
// a console may take no escape codes. They spare the last column, as the prompt does, so that the line does not wrap.
func eraseLine() string {
	width := max(int(screenSize().X)-1, 0)
	return "\r" + strings.Repeat(" ", width) + "\r"
}

// redrawPrompt tells liner that the window changed, which is its only cue to draw again. If that fails, the prompt
// comes back at the next key.
func redrawPrompt() {
	event := resizeRecord{EventType: windows.WINDOW_BUFFER_SIZE_EVENT, Size: screenSize()}
	record, err := binary.Append(nil, binary.LittleEndian, event)
	if err != nil || event.Size.X == 0 {
		return
	}

	// The call takes addresses as numbers, and Go may move its own memory. So the record, and the count that the
	// call writes, are in memory that belongs to the system.
	const countBytes = 4
	size := uintptr(len(record))
	address, err := windows.LocalAlloc(0, uint32(size+countBytes))
	if err != nil {
		return
	}
	defer windows.LocalFree(windows.Handle(address))
	if windows.WriteProcessMemory(windows.CurrentProcess(), address, &record[0], size, nil) == nil {
		_, _, _ = writeConsoleInput.Call(os.Stdin.Fd(), address, 1, address+size)
	}
}
