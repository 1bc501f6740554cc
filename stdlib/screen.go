package stdlib

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/wire"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	// fadeCost is what a fade spends, in instructions.
	fadeCost = 200

	defaultFadeMs        = 500
	maxFadeMs            = 10_000
	defaultFadeTimeoutMs = 15_000

	// These limit the option timeoutMs, of both a fade and a screenshot.
	minScreenTimeoutMs = 1000
	maxScreenTimeoutMs = 60_000

	defaultScreenshotMs  = 20_000
	maxScreenshotQuality = 100
	minScreenshotScale   = 0.05
)

func defineScreen(a API) {
	screen := a.Needing("players.screen")
	screen.Define(fade, "Open77.players.fade", "FadePlayerScreen")
	screen.Define(fadeOut, "Open77.players.fadeOut")
	screen.Define(fadeIn, "Open77.players.fadeIn")
	a.Needing("players.screenshot").Define(requestScreenshot, "Open77.players.requestScreenshot")
}

type fadeOptions struct{ TimeoutMs *float64 }

// fadeRequest is what the client is told of a fade.
type fadeRequest struct {
	Out                   bool
	DurationMs, TimeoutMs int
}

func fade(t *rt.Thread, id int, givenOut rt.Value, durationMs *float64, given *fadeOptions) error {
	t.Charge(fadeCost)
	i := engine.InstanceOf(t)
	options := orDefault(given, fadeOptions{})
	p, playerErr := presentPlayer(i, id)
	out, boolErr := strictBool(givenOut)
	err := cmp.Or(
		playerErr,
		boolErr,
		checkRange("durationMs", durationMs, 0, maxFadeMs),
		checkRange("timeoutMs", options.TimeoutMs, minScreenTimeoutMs, maxScreenTimeoutMs),
	)
	if err != nil {
		return err
	}

	request := fadeRequest{
		Out:        out,
		DurationMs: int(orDefault(durationMs, defaultFadeMs)),
		TimeoutMs:  int(orDefault(options.TimeoutMs, defaultFadeTimeoutMs)),
	}
	i.Effect(func() { p.Send(wire.PlayerFade, request) })
	return nil
}

func fadeOut(t *rt.Thread, id int, durationMs *float64, options *fadeOptions) error {
	return fade(t, id, rt.Bool(true), durationMs, options)
}

func fadeIn(t *rt.Thread, id int, durationMs *float64) error {
	return fade(t, id, rt.Bool(false), durationMs, nil)
}

// screenshotOptions go to the client, which takes the picture and uploads it. The host never contacts the URL.
type screenshotOptions struct {
	URL                               string `lua:"url"`
	Format, Encoding, Field, Filename string `lua:",omitzero"`
	Quality, SettleFrames, MaxBytes   *int
	Scale                             *float64
	Region                            *screenRegion
	IncludeOverlay                    bool
	Headers, Fields                   map[string]string `lua:",omitzero"`
	TimeoutMs, Timeout                *int
}

// screenRegion is a rectangle of the screen, by its corner, width and height.
type screenRegion struct{ X, Y, W, H int }

func (r screenRegion) isValid() bool { return r.X >= 0 && r.Y >= 0 && r.W >= 1 && r.H >= 1 }

// screenshotRequest is the argument of the client's callback.
type screenshotRequest struct {
	screenshotOptions
	DeadlineMs int
}

func isUploadURL(address string) bool {
	target, err := url.Parse(address)
	if err != nil {
		return false
	}
	return (target.Scheme == "http" || target.Scheme == "https") && target.Host != "" && target.User == nil
}

func (o screenshotOptions) check() error {
	switch {
	case !isUploadURL(o.URL):
		return rt.Reason("invalid_url")
	case !slices.Contains([]string{"", "jpeg", "png"}, o.Format):
		return rt.Reason("format_unsupported")
	case !slices.Contains([]string{"", "multipart", "json"}, o.Encoding):
		return rt.Reason("invalid_upload_option:encoding")
	case isOutside(o.Quality, 1, maxScreenshotQuality):
		return rt.Reason("invalid_quality")
	case isOutside(o.Scale, minScreenshotScale, 1):
		return rt.Reason("invalid_scale")
	case orDefault(o.SettleFrames, 0) < 0:
		return rt.Reason("invalid_settle_frames")
	case orDefault(o.MaxBytes, 1) < 1:
		return rt.Reason("invalid_max_bytes")
	case o.Region != nil && !o.Region.isValid():
		return rt.Reason("region_invalid")
	case isOutside(o.TimeoutMs, minScreenTimeoutMs, maxScreenTimeoutMs):
		return rt.Reason("invalid_upload_option:timeoutMs")
	}
	return nil
}

// requestScreenshot asks the client with an ordinary callback, and returns the promise of its answer.
func requestScreenshot(t *rt.Thread, id rt.Value, options *screenshotOptions) (rt.Value, error) {
	if options == nil {
		return rt.Nil, errOptions
	}
	if err := options.check(); err != nil {
		return rt.Nil, err
	}

	deadlineMs := orDefault(options.Timeout, defaultScreenshotMs)
	callback := t.ToValue(map[string]any{"name": wire.ScreenCapture, "timeout": deadlineMs})
	request := t.ToValue(screenshotRequest{screenshotOptions: *options, DeadlineMs: deadlineMs})
	answer, err := askClient(t, id, callback, []rt.Value{request})
	if err != nil {
		return rt.Nil, err
	}
	return answer.object, nil
}
