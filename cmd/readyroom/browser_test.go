package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/readyroom/readyroom/internal/enginetest"
)

// tab is one of a real Chromium. A script error in it fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T, url string) tab {
	enginetest.NeedProgram(t, "chromium")
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	return tab{t, ctx}.open(url)
}

func (b tab) open(url string) tab {
	ctx, cancel := chromedp.NewContext(b.ctx)
	opened, ended := tab{b.t, ctx}, make(chan struct{})
	opened.do(chromedp.EmulateViewport(1200, 640))
	messages := chromedp.Console(ctx)
	go func() {
		defer close(ended)
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleException || strings.Contains(message.Text, "Content Security Policy")) {
				b.t.Errorf("%s:%d: %s", message.URL, message.Line+1, message.Text)
			}
		}
	}()
	b.t.Cleanup(func() {
		cancel()
		<-ended
	})
	opened.do(chromedp.Navigate(url))
	return opened
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b tab) read(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	must(b.t, err)
	return value
}

// awaitText waits until the visible text of an element has a part in it.
func (b tab) awaitText(selector, part string) {
	b.t.Helper()
	text := func() string { return b.read(fmt.Sprintf("document.querySelector(%q)?.innerText", selector)) }
	eventually(b.t, func() string { return fmt.Sprintf("no %q in %s:\n%s", part, selector, text()) }, func() bool { return strings.Contains(text(), part) })
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b tab) enter(selector, line string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), line+"\r"))
}

// screenshot writes one to the docs under -update, and to $SCREENSHOTS if that is set.
func (b tab) screenshot(name string, inDocs bool) {
	dir := os.Getenv("SCREENSHOTS")
	if *update && inDocs {
		dir = "../../docs"
	}
	if dir != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		must(b.t, err)
		write(b.t, filepath.Join(dir, name+".png"), string(picture))
	}
}
