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
	maxFadeMs           = 10000
	defaultScreenshotMs = 20000
)

func defineScreen(a API) {
	g := a.Needing("players.screen")
	g.Define(fade, "Open77.players.fade", "FadePlayerScreen")
	g.Define(func(t *rt.Thread, id int, durationMs *float64, options *fadeOptions) error {
		return fade(t, id, rt.Bool(true), durationMs, options)
	}, "Open77.players.fadeOut")
	g.Define(func(t *rt.Thread, id int, durationMs *float64) error {
		return fade(t, id, rt.Bool(false), durationMs, nil)
	}, "Open77.players.fadeIn")
	a.Needing("players.screenshot").Define(requestScreenshot, "Open77.players.requestScreenshot")
}

type fadeOptions struct{ TimeoutMs *float64 }

func fade(t *rt.Thread, id int, givenOut rt.Value, durationMs *float64, given *fadeOptions) error {
	t.Charge(200)
	i, options := engine.InstanceOf(t), orDefault(given, fadeOptions{})
	p, playerErr := presentPlayer(i, id)
	out, boolErr := strictBool(givenOut)
	err := cmp.Or(playerErr, boolErr,
		checkRange("durationMs", durationMs, 0, maxFadeMs),
		checkRange("timeoutMs", options.TimeoutMs, 1000, 60000))
	if err != nil {
		return err
	}
	order := struct {
		Out                   bool
		DurationMs, TimeoutMs int
	}{out, int(orDefault(durationMs, 500)), int(orDefault(options.TimeoutMs, 15000))}
	i.Effect(func() { p.Send(wire.PlayerFade, order) })
	return nil
}

// screenshotOptions go to the client, which takes the picture and uploads it. The host never contacts the URL.
type screenshotOptions struct {
	URL                               string `lua:"url"`
	Format, Encoding, Field, Filename string `lua:",omitzero"`
	Quality, SettleFrames, MaxBytes   *int
	Scale                             *float64
	Region                            *struct{ X, Y, W, H int }
	IncludeOverlay                    bool
	Headers, Fields                   map[string]string `lua:",omitzero"`
	TimeoutMs, Timeout                *int
}

func isOutside[N int | float64](given *N, least, most N) bool {
	return given != nil && min(max(*given, least), most) != *given // NaN is outside too.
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
	case isOutside(o.Quality, 1, 100):
		return rt.Reason("invalid_quality")
	case isOutside(o.Scale, 0.05, 1):
		return rt.Reason("invalid_scale")
	case orDefault(o.SettleFrames, 0) < 0:
		return rt.Reason("invalid_settle_frames")
	case orDefault(o.MaxBytes, 1) < 1:
		return rt.Reason("invalid_max_bytes")
	case o.Region != nil && (min(o.Region.X, o.Region.Y) < 0 || min(o.Region.W, o.Region.H) < 1):
		return rt.Reason("region_invalid")
	case isOutside(o.TimeoutMs, 1000, 60000):
		return rt.Reason("invalid_upload_option:timeoutMs")
	}
	return nil
}

func requestScreenshot(t *rt.Thread, id rt.Value, options *screenshotOptions) (receipt rt.Value, err error) {
	if options == nil {
		return rt.Nil, errPlayerOptions
	}
	if err := options.check(); err != nil {
		return rt.Nil, err
	}
	request := struct {
		screenshotOptions
		DeadlineMs int
	}{*options, orDefault(options.Timeout, defaultScreenshotMs)}
	// The request is an ordinary callback, and callClient takes its arguments from a call of its own.
	t.Push(rt.NewFunction(func(t *rt.Thread) int {
		var answer *promise
		answer, err = callClient(t)
		if err == nil {
			receipt = answer.object
		}
		return 0
	}))
	t.Push(id)
	t.Push(t.ToValue(map[string]any{"name": "open77:screen:capture", "timeout": request.DeadlineMs}))
	t.Push(t.ToValue(request))
	t.Call(3, 0)
	return receipt, err
}
