package controller

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"
)

const defaultPath = "/api/node/events"

// Webhook gives a Sender that posts to a URL. No error of either has the URL in
// it, since that may hold a secret.
func Webhook(address, token string, report *zap.Logger) (Sender, error) {
	target, err := url.Parse(address)
	if err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https" {
		return nil, errors.New("controller.webhookUrl: expected a URL that starts with http:// or https://")
	}
	if target.Path == "" {
		target.Path = defaultPath
	}
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return func(ctx context.Context, batch Batch) error {
		body, _ := json.Marshal(batch)
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(body))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + token}}
		response, err := client.Do(request)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer response.Body.Close()
		return acknowledgement(response, report)
	}, nil
}

func acknowledgement(response *http.Response, report *zap.Logger) error {
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the receiver answered with status %d", response.StatusCode)
	}
	var answer struct {
		Rejected *[]struct {
			Seq    uint64 `json:"seq"`
			Reason string `json:"reason"`
		} `json:"rejected"`
	}
	if json.UnmarshalRead(io.LimitReader(response.Body, batchBytes), &answer) != nil || answer.Rejected == nil {
		return errors.New(`the receiver must answer with the body {"rejected": []}`)
	}
	for _, entry := range (*answer.Rejected)[:min(len(*answer.Rejected), batchFrames)] {
		report.Warn(fmt.Sprintf("the receiver rejected event %d, which is not sent again: %.512s", entry.Seq, entry.Reason))
	}
	return nil
}
