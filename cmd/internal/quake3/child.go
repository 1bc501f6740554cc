package quake3

// child is a running process of the game.
type child struct {
	id int
	// records has each write of the process to its stdout or stderr. It is closed when the process has ended.
	records <-chan string
	// write sends text to the process's stdin without blocking. The process must have read the earlier text.
	write func(text string)
	// stop asks the process to end, and soon kills it. It does not wait, and does nothing once the process has ended.
	stop func()
	// wait waits for the process to end, and returns how it did.
	wait func() string
}
