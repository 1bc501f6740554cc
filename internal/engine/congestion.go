package engine

// Congestible is a Client whose frames can pile up.
type Congestible interface {
	// IsCongested reports that so much is waiting for the client that bulk data should be held back.
	IsCongested() bool
}

// IsCongested reports a player to whom bulk data should not be sent for now.
func (p *Player) IsCongested() bool {
	client, canTell := p.client.(Congestible)
	return canTell && client.IsCongested()
}
