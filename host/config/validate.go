package config

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/readyroom/readyroom/internal/jsonc"
	"github.com/readyroom/readyroom/internal/netaddr"
)

// Validate returns an error that names the first setting whose value is out of range or has the wrong form.
// Load has called it for the settings that it returns.
func (c *Config) Validate() error {
	if err := jsonc.CheckBounds(c); err != nil {
		return err
	}
	if err := checkPublicURL(c.Network.PublicURL); err != nil {
		return fmt.Errorf("network.publicUrl: %w", err)
	}
	if c.Network.TicketAudience == "" {
		return errors.New(`network.ticketAudience: expected a name such as "readyroom"`)
	}
	if _, err := netaddr.ParseProxies(c.Network.TrustedProxies); err != nil {
		return fmt.Errorf("network.trustedProxies: %w", err)
	}
	return checkSchedule(c.Schedule)
}

// checkPublicURL does not quote the value back, since it may hold a password.
func checkPublicURL(value string) error {
	if value == "" {
		return nil
	}
	parsed, err := url.Parse(value)
	switch {
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return errors.New("expected a URL such as https://play.example.com or https://example.com/game")
	case parsed.User != nil || parsed.RawQuery != "" || parsed.Fragment != "":
		return errors.New("it may have a path, but no user, query or fragment")
	case strings.ContainsFunc(parsed.Host, func(r rune) bool { return r > unicode.MaxASCII }):
		// No page could connect, since a browser names its origin in the other form.
		return errors.New("write the host as browsers send it, in its ASCII form with xn--")
	}
	return nil
}
