package gateway

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/readyroom/readyroom/internal/logs"
	"github.com/readyroom/readyroom/internal/text"
)

// maxLoggedReason limits what a request's own headers can add to the log, in bytes.
const maxLoggedReason = 400

// logRefusal says why a connection was refused before it had a player.
func (g *Gateway) logRefusal(address, reason string) {
	message := fmt.Sprintf("refused a connection from %s: %s", address, text.Truncate(reason, maxLoggedReason))
	g.refusals.Info(message, logs.Address(address))
}

// explainFailedUpgrade returns why a request did not become a WebSocket, with the usual remedy.
func explainFailedUpgrade(r *http.Request, status int, err error) string {
	switch {
	case status == http.StatusForbidden:
		const format = "its page is from %q, and it asked for the host %q. If that page is this server's, behind a " +
			"proxy, set network.publicUrl; to admit another site's page, add it to network.allowedOrigins"
		return fmt.Sprintf(format, r.Header.Get("Origin"), r.Host)
	case status == http.StatusUpgradeRequired && r.Header.Get("Sec-WebSocket-Key") != "":
		return "it asks for a WebSocket, but not for an upgrade. A proxy must speak HTTP/1.1, and pass on the " +
			"headers Upgrade and Connection"
	}
	return strings.TrimPrefix(err.Error(), "failed to accept WebSocket connection: ")
}
