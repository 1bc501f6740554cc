package watch

import (
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// NewSilent returns a watcher whose system accepts every watch and sends no event. If refusal is not nil, the system
// refuses every watch with it.
func NewSilent(root string, quiet time.Duration, warn func(error), refusal error) *Watcher {
	return newWatcher(root, quiet, warn, newSource(refusingBackend{refusal}, nil, nil))
}

// OneThread behaves as fsnotify's backend for Windows does. One goroutine sends the events and serves Add and Remove,
// and it serves no call while an event waits to be read.
type OneThread struct {
	events  chan fsnotify.Event
	work    chan func()
	serving sync.WaitGroup
}

// NewOnOneThread returns a watcher with a OneThread.
func NewOnOneThread(root string, quiet time.Duration, warn func(error)) (*Watcher, *OneThread) {
	b := &OneThread{events: make(chan fsnotify.Event), work: make(chan func())}
	b.serving.Go(func() {
		defer close(b.events)
		for job := range b.work {
			job()
		}
	})
	return newWatcher(root, quiet, warn, newSource(b, b.events, nil)), b
}

// Send has the thread send a batch of events, as it does for one read of a folder's changes.
func (b *OneThread) Send(batch []fsnotify.Event) {
	b.work <- func() {
		for _, event := range batch {
			b.events <- event
		}
	}
}

func (b *OneThread) Add(string) error {
	b.work <- func() {}
	return nil
}

// Remove sends an empty event before it answers, as the real backend does.
func (b *OneThread) Remove(folder string) error {
	answered := make(chan struct{})
	b.work <- func() {
		b.events <- fsnotify.Event{Name: folder}
		close(answered)
	}
	<-answered
	return nil
}

func (b *OneThread) Close() error {
	close(b.work)
	b.serving.Wait()
	return nil
}

// Idle does once what an idle watcher does at each interval, and returns that interval.
func (w *Watcher) Idle() time.Duration {
	w.auditOrPoll()
	return w.poller.pause()
}
