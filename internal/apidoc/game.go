package apidoc

import "strings"

// GameNamespaces lists the fields of Open77 that need its game's world, in order.
// They are nil here until a resource, or a program that embeds the host, provides them.
func GameNamespaces() []string {
	return strings.Fields(`abilities animations appearance audio clothing combat consumables cyberware dash data
		effects elevators environment hacking heldItems interest locomotion loot motion npcs perspective
		playerInteractions props reflex sound statuses vehicles voice weapons world`)
}
