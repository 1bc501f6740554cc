package stdlib

import (
	"strings"
	"sync"

	"github.com/readyroom/readyroom/internal/engine"
)

// needingAbility lists, for each ability of a game, the functions that answer unsupported_by_game without it. They
// go by their first names, less any "Open77.".
var needingAbility = map[engine.Abilities]string{
	engine.CanPositions: `players.position players.positions players.nearby players.closest players.distance
		zones.containsPlayer zones.playersIn GetPlayerLastMsg`,
	engine.CanPlacement: `players.teleport players.setHeading`,
	engine.CanHealth: `players.kill players.revive players.respawn KillPlayer RevivePlayer RespawnPlayer
		players.getHealth players.damage DamagePlayer players.heal players.setHealth players.restoreHealth
		stats.getHealth stats.set stats.restore`,
	engine.CanFreezing: `players.setFrozen`,
	engine.CanSides:    `players.setSide`,
	engine.CanLabels:   `players.setTag`,
	engine.CanMaps:     `game.changeMap game.restartMap`,
	engine.CanPausing:  `game.setPaused`,
	engine.CanCommands: `game.command`,
	engine.CanClientEvents: `TriggerClientEvent TriggerLatentClientEvent net.callClient net.callClientAwait
		notifications.send notifications.broadcast notifications.update notifications.dismiss notifications.clear
		chat.clear chat.addSuggestion chat.addSuggestions chat.removeSuggestion`,
	engine.CanExtras: `players.setVisible players.setGhosted players.setFallDamage players.spectate players.ragdoll
		players.clearTasks players.setArmor players.setGodMode SetEntityInvincible players.setDownedDamageable
		stats.get stats.getStamina players.setStamina stats.setMax players.setMaxHealth players.setMaxStamina
		players.restoreStamina stats.setRegenRate players.setRegen players.setStaminaRegen stats.setRegenEnabled
		players.setRegenEnabled players.setStaminaRegenEnabled routingBuckets.setPlayer routingBuckets.setEntity
		routingBuckets.setLockdownMode routingBuckets.setPopulationEnabled bots.add players.fade players.fadeOut
		players.fadeIn players.requestScreenshot players.setHoloCallEyes players.setModel players.resetModel
		players.attach players.detach players.setWanted players.setMaxWanted players.setDriveByEnabled
		players.getWanted players.isDriveByEnabled players.isInScope players.inScope players.observers
		players.requestLifeResync`,
}

// keptForJoiners are the functions whose effect the host keeps for later joiners. Scripts call them as they load, so
// they work before a game has attached and said what it can do.
var keptForJoiners = []string{"Open77.chat.addSuggestion", "Open77.chat.addSuggestions", "Open77.chat.removeSuggestion"}

// abilitiesByFunction is needingAbility the other way round, with whole names.
var abilitiesByFunction = sync.OnceValue(func() map[string]engine.Abilities {
	all := map[string]engine.Abilities{}
	for ability, names := range needingAbility {
		for _, name := range strings.Fields(names) {
			if strings.Contains(name, ".") {
				name = "Open77." + name
			}
			all[name] = ability
		}
	}
	return all
})
