package check

import (
	"slices"
	"strings"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/manifest"
	"github.com/readyroom/readyroom/internal/text"
)

// open77Permissions are those of Open77 2.50.0+op77.156. A manifest serves the client and the game too,
// so a permission that means nothing to this host is no fault.
const open77Permissions = `
	acl.read animations.presentation audio.network audio.play camera.capture camera.preview camera.script
	camera.style clipboard.write combat.config combat.scope.control database.access debug.runtime elevators.read
	elevators.request filesystem.read filesystem.write gizmos.edit http.request http.serve input.actions
	input.blockAll local.events locomotion.control locomotion.read locomotion.register map.control map.read
	metrics.write network.client network.events npcs.foreign npcs.read pause_menu.customize pause_menu.render
	perspective.policy player.abilities.project player.aim.read player.appearance.edit player.appearance.read
	player.chute player.cyberware.project player.cyberware.read player.dash.project player.equipment.edit
	player.equipment.read player.freeze player.hacking.project player.hacking.status player.motion.project
	player.movement.lock player.reflex.overdrive player.stats.edit player.stats.read player.travel
	player.weapons.edit player.weapons.read players.abilities.define players.abilities.manage
	players.abilities.read players.access players.animations.control players.animations.read
	players.appearance.relay players.attachments.control players.attachments.read players.ban players.controls
	players.cyberware.define players.cyberware.identity players.cyberware.manage players.cyberware.read
	players.cyberware.temporary players.damage.apply players.damage.read players.dash.define players.dash.manage
	players.dash.read players.disconnect players.driveby players.gate players.hacking.activate
	players.hacking.cancel players.hacking.define players.hacking.policy players.hacking.read
	players.holocall.control players.holocall.read players.identity.history players.identity.sensitive
	players.interactions.control players.interactions.read players.life.falldamage players.life.freeze
	players.life.ghost players.life.kill players.life.read players.life.respawn players.life.resync
	players.life.revive players.life.visibility players.local.visibility players.locale.read players.model.control
	players.model.read players.motion.control players.motion.read players.read players.reflex.define
	players.reflex.manage players.reflex.read players.screen players.screenfx players.screenshot players.spectate
	players.stats.apply players.stats.read players.statuses.apply players.statuses.purge players.teleport
	players.wanted players.wanted.read prediction.policy puppets.present resources.control resources.files.read
	rtti.native runtime.commands runtime.restart screen.capture screen.effects screen.read screen.upload
	session.locale session.menus state.write ui.nameplates ui.vanilla.hud ui.vanilla.map vehicles.adopt
	vehicles.control vehicles.performance vehicles.presentation vehicles.read vfx.screen voice.client voice.manage
	webui.debug webui.keep_input webui.modal webui.policy webui.system world.clearArea.foreign world.debug
	world.devices world.doors world.effects world.elevators world.entities.observe world.environment
	world.explosions world.interest world.loot world.markers world.npcs world.population world.prevention
	world.props world.query world.safeareas world.timescale world.transform world.vehicles world.vehicles.adopt
	world.vehicles.appearance`

// scopedPermissions are declared with a pattern after a colon.
var scopedPermissions = []string{engine.DefinePermission, engine.GrantPermission}

// checkPermissionNames finds a declared permission that grants nothing anywhere.
func (s *source) checkPermissionNames() {
	s.file = s.bundle.Manifest.File
	for _, entry := range s.bundle.Manifest.Entries["permission"] {
		name, pattern, hasColon := strings.Cut(entry.Value, ":")
		isScoped := slices.Contains(scopedPermissions, name)
		switch {
		case isScoped && (pattern == "" || pattern == "*"):
			s.report(entry.Pos, rulePermission, "%s needs a pattern of rights other than *, as in %q",
				name, name+":shop.*")
		case isScoped || slices.Contains(s.api.knownPermissions, entry.Value):
			continue
		case hasColon:
			var candidates []string
			for _, scoped := range scopedPermissions {
				candidates = append(candidates, scoped+":"+pattern)
			}
			s.reportPermission(entry, candidates)
		default:
			s.reportPermission(entry, s.api.knownPermissions)
		}
	}
}

// reportPermission reports an unknown permission, and suggests the nearest of some candidates.
func (s *source) reportPermission(entry manifest.Entry, candidates []string) {
	hint := text.Suggest(entry.Value, candidates)
	if strings.HasSuffix(entry.Value, "*") && !strings.Contains(entry.Value, ":") {
		hint = "; there are no wildcards, so list each one"
	}
	s.report(entry.Pos, rulePermission, "unknown permission %.128q%s", entry.Value, hint)
}
