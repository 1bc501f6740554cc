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

	"github.com/readyroom/readyroom/internal/web"
)

// defaultPath is where events are posted if the webhook's URL has no path.
const defaultPath = "/api/node/events"

// webhook posts batches of events to a URL.
type webhook struct {
	url, token string
	client     *http.Client
	logger     *zap.Logger
}

// Webhook returns a Sender that posts to a URL. Neither its error nor the Sender's has the URL in it, since the
// URL may hold a secret.
func Webhook(address, token string, logger *zap.Logger) (Sender, error) {
	target, err := url.Parse(address)
	isHTTP := err == nil && (target.Scheme == "http" || target.Scheme == "https")
	if !isHTTP || target.Host == "" {
		return nil, errors.New("controller.webhookUrl: expected a URL that starts with http:// or https://")
	}
	if target.Path == "" {
		target.Path = defaultPath
	}

	w := &webhook{
		url:    target.String(),
		token:  token,
		client: &http.Client{CheckRedirect: web.FollowNoRedirect},
		logger: logger,
	}
	return w.send, nil
}

func (w *webhook) send(ctx context.Context, batch Batch) error {
	// Neither of these can fail: the events are JSON already, and Webhook has checked the URL.
	body, _ := json.Marshal(batch)
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+w.token)

	response, err := w.client.Do(request)
	if err != nil {
		return errors.Unwrap(err) // The outer error has the URL.
	}
	defer response.Body.Close()
	return w.readAcknowledgement(response)
}

// rejection is an event that the receiver has got, and does not want again.
type rejection struct {
	Seq    uint64 `json:"seq"`
	Reason string `json:"reason"`
}

// readAcknowledgement returns nil if a response acknowledges its batch, and logs the events that it rejects.
func (w *webhook) readAcknowledgement(response *http.Response) error {
	if response.StatusCode < http.StatusOK || response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the receiver answered with status %d", response.StatusCode)
	}
	// An empty 200 is no acknowledgement. Many web servers send one for a handler that has died or is missing,
	// and the events would be lost. Nothing sends 204 by accident.
	if response.StatusCode == http.StatusNoContent {
		return nil
	}

	var answer struct {
		Rejected *[]rejection `json:"rejected"`
	}
	err := json.UnmarshalRead(io.LimitReader(response.Body, batchBytes), &answer)
	if err != nil || answer.Rejected == nil {
		return errors.New(`the receiver must answer with status 204, or with the body {"rejected": []}`)
	}

	rejected := *answer.Rejected
	for _, event := range rejected[:min(len(rejected), batchFrames)] {
		const warning = "the receiver rejected event %d, which is not sent again: %.512s"
		w.logger.Warn(fmt.Sprintf(warning, event.Seq, event.Reason))
	}
	return nil
}
