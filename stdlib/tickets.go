package stdlib

import (
	"slices"
	"strings"
	"time"

	"github.com/readyroom/readyroom/host/ticket"
	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

const (
	defaultTicketSeconds = 60 * 60
	maxTicketSeconds     = 7 * 24 * 60 * 60
	maxTicketNameBytes   = 256
	// simulatedKeyBytes is the length of the key that a simulated host makes up.
	simulatedKeyBytes = 32
	// issueCost is what signing a ticket spends, in instructions.
	issueCost = 3000

	errNoTickets         = rt.Reason("tickets_unavailable")
	errForeignIdentifier = rt.Reason("identifier_not_allowed")
)

func defineTickets(a API) {
	a.Needing("tickets.issue").Define(issueTicket, "Open77.tickets.issue")
}

type ticketOptions struct {
	Name    string
	Seconds *float64
}

func issueTicket(t *rt.Thread, i *engine.Instance, id, given rt.Value) (string, error) {
	t.Charge(issueCost)
	user, err := readUserID(id)
	if err != nil {
		return "", err
	}
	if err := mayIssueFor(i, user); err != nil {
		return "", noteCause(t, err)
	}
	options, err := readTicketOptions(t, given)
	if err != nil {
		return "", noteCause(t, err)
	}

	h := i.Host
	if h.Tickets() == nil && h.Simulated {
		h.SetTickets(ticket.Key(secretBytes(h, simulatedKeyBytes)))
	}
	if h.Tickets() == nil {
		return "", noteCause(t, refusalf(errNoTickets, "the host has no gateway"))
	}

	life := time.Duration(orDefault(options.Seconds, defaultTicketSeconds) * float64(time.Second))
	signed, err := h.Tickets().Sign(user, options.Name, h.Now().Add(life))
	if err != nil {
		return "", noteCause(t, refusalf(errNoTickets, "%v", err))
	}
	i.Log.Info("issued a ticket for " + user + ", good for " + life.String())
	return signed, nil
}

func readTicketOptions(t *rt.Thread, given rt.Value) (options ticketOptions, err error) {
	err = readOptions(t, given, &options)
	switch {
	case err != nil:
		return options, err
	case len(options.Name) > maxTicketNameBytes:
		return options, refusalf(errOptions, "name may have up to %d bytes", maxTicketNameBytes)
	case isOutside(options.Seconds, 1, maxTicketSeconds):
		return options, refusalf(errDuration, "seconds must be from 1 to %d", maxTicketSeconds)
	}
	return options, nil
}

// mayIssueFor refuses an identifier that a resource may not become. The bounds come from the resource's folder
// and the owner's settings, because a manifest is written by the resource's author.
func mayIssueFor(i *engine.Instance, user string) error {
	const setting = "accessControl.ticketIssuers"
	listed := i.Host.Config.AccessControl.TicketIssuers[i.Name()]
	coversUser := func(pattern string) bool {
		prefix, isPattern := strings.CutSuffix(pattern, "*")
		return isPattern && strings.HasPrefix(user, prefix)
	}

	switch {
	case strings.HasPrefix(user, engine.GuestPrefix):
		return refusalf(errForeignIdentifier, "only the host makes the tickets of guests")
	case slices.Contains(listed, user):
		return nil
	case !strings.HasPrefix(user, i.Name()+":") && !slices.ContainsFunc(listed, coversUser):
		return refusalf(errForeignIdentifier, "it must start with %s: or be in the setting %s", i.Name(), setting)
	case i.Host.Rights.IsOperator(user):
		return refusalf(errOperatorPrincipal, "%s is an owner, so the setting %s must list them in full", user, setting)
	}
	return nil
}
