package stdlib

import (
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/readyroom/readyroom/internal/engine"
	rt "github.com/readyroom/readyroom/runtime"
)

// steamAccountPrefix is the upper 32 bits of every player's 64-bit Steam id.
const steamAccountPrefix = 0x01100001

// identifierTypes are all the types of identifier that Open77 has, in the order of GetPlayerIdentifiers.
var identifierTypes = []string{"open77", "name", "fingerprint", "license", "steam", "gog"}

func defineIdentity(a API) {
	a.Define(playerGetter(playerIdentifier), "Open77.players.identifier", "GetPlayerIdentifier")
	a.Define(playerGetter(playerIdentity), "Open77.players.identity", "GetPlayerIdentity")
	a.Define(getterWithReason(identifiersOf), "Open77.players.identifiers")
	a.Define(identifierList, "GetPlayerIdentifiers")
	a.Define(identifierByType, "GetPlayerIdentifierByType")
	sensitive := a.Needing(engine.AddressPermission)
	sensitive.Define(getterWithReason(endpointOf), "Open77.players.endpoint", "GetPlayerEndpoint")
}

func playerIdentifier(p *engine.Player) any { return p.Identifier }

func playerIdentity(p *engine.Player) any { return identityOf(p) }

// identityOf returns a player's identifiers by type. It includes a license only for a player whose ticket the
// server's owner has made, since scripts take a license for a lasting account.
func identityOf(p *engine.Player) map[string]string {
	identity := map[string]string{"userId": p.Identifier, "name": p.Name, "joinedAt": timestamp(p.JoinedAt)}
	if p.IsGuest() || p.Bot {
		return identity
	}

	identity["license"] = p.Identifier
	if guid, err := uuid.Parse(p.Identifier); err == nil && guid.String() == p.Identifier {
		identity["license"] = strings.ReplaceAll(p.Identifier, "-", "")
	}
	if steam, err := strconv.ParseUint(p.Identifier, 10, 64); err == nil && steam>>32 == steamAccountPrefix {
		identity["steam"] = strconv.FormatUint(steam, 16)
	}
	return identity
}

// identifiersOf adds the type open77 to identityOf, and the player's address if the resource may read it.
func identifiersOf(i *engine.Instance, p *engine.Player) (map[string]string, error) {
	identifiers := identityOf(p)
	identifiers["open77"] = p.Identifier
	if endpoint, err := endpointOf(i, p); err == nil && i.Allowed(engine.AddressPermission) {
		identifiers["endpoint"] = endpoint
	}
	return identifiers, nil
}

func endpointOf(_ *engine.Instance, p *engine.Player) (string, error) {
	if endpoint := p.Endpoint(); endpoint != "" {
		return endpoint, nil
	}
	return "", rt.Reason("endpoint_unavailable")
}

// identifierList returns a player's identifiers in FiveM's form, "type:value".
func identifierList(i *engine.Instance, id int) (list []string, err error) {
	p := i.Host.Player(id)
	if p == nil {
		return nil, engine.ErrNoPlayer
	}
	identifiers, err := identifiersOf(i, p)
	for _, kind := range identifierTypes {
		if value, linked := identifiers[kind]; linked {
			list = append(list, kind+":"+value)
		}
	}
	return list, err
}

func identifierByType(i *engine.Instance, id int, given rt.Value) (string, error) {
	name, isString := given.Text()
	if !isString {
		return "", rt.Reason("invalid_identifier_type")
	}
	kind := strings.ToLower(name)
	if kind == "userid" {
		kind = "open77"
	}
	if !slices.Contains(identifierTypes, kind) {
		return "", rt.Reason("unknown_identifier_type")
	}

	p := i.Host.Player(id)
	if p == nil {
		return "", engine.ErrNoPlayer
	}
	identifiers, err := identifiersOf(i, p)
	if identifiers[kind] == "" {
		return "", rt.Reason("identifier_not_linked")
	}
	return identifiers[kind], err
}
