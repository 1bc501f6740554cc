package watch

import (
	"sync"

	"github.com/fsnotify/fsnotify"
)

// maxQueued is how many events may wait for the watcher. Beyond that they count as lost.
const maxQueued = 1 << 16

// backend is the part of an fsnotify.Watcher that chooses what is watched. Close must close its channels.
type backend interface {
	Add(folder string) error
	Remove(folder string) error
	Close() error
}

// source queues the events of the operating system.
//
// A goroutine that does nothing else reads the backend's channels. On Windows one thread both sends the events and
// serves Add and Remove, so a reader that called either of those would wait for a thread that waits for the reader.
type source struct {
	backend
	ready   chan struct{} // has a value when there is something to take
	reading sync.WaitGroup

	mutex  sync.Mutex
	events []fsnotify.Event
	errs   []error // Each means that events may have been lost.
}

// newSource starts to read a backend's channels.
func newSource(b backend, events <-chan fsnotify.Event, errs <-chan error) *source {
	s := &source{backend: b, ready: make(chan struct{}, 1)}
	s.reading.Go(func() { s.read(events, errs) })
	return s
}

// systemSource returns the operating system's source. If the system has none to spare, the source refuses to watch
// any folder, with the reason.
func systemSource() *source {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return newSource(refusingBackend{err}, nil, nil)
	}
	return newSource(watcher, watcher.Events, watcher.Errors)
}

// read fills the queue until both channels are closed.
func (s *source) read(events <-chan fsnotify.Event, errs <-chan error) {
	for events != nil || errs != nil {
		select {
		case event, isOpen := <-events:
			if !isOpen {
				events = nil
			} else if event.Op != 0 { // Windows marks the end of a watch with an empty event.
				s.addEvent(event)
			}
		case err, isOpen := <-errs:
			if !isOpen {
				errs = nil
			} else {
				s.addError(err)
			}
		}
	}
}

func (s *source) addEvent(event fsnotify.Event) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.events) == maxQueued {
		s.events = nil
		s.errs = append(s.errs, fsnotify.ErrEventOverflow)
	}
	s.events = append(s.events, event)
	signal(s.ready)
}

func (s *source) addError(err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.errs) < maxQueued {
		s.errs = append(s.errs, err)
	}
	signal(s.ready)
}

// take empties the queue.
func (s *source) take() ([]fsnotify.Event, []error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	events := s.events
	errs := s.errs
	s.events = nil
	s.errs = nil
	return events, errs
}

// close ends every watch, and waits for the reader.
func (s *source) close() {
	_ = s.Close() // Nothing can be done about a failure.
	s.reading.Wait()
}

// signal leaves a value in a channel with room for one, unless it has a value already.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// refusingBackend stands in for a backend that could not be made.
type refusingBackend struct{ reason error }

func (b refusingBackend) Add(string) error    { return b.reason }
func (b refusingBackend) Remove(string) error { return b.reason }
func (b refusingBackend) Close() error        { return nil }
