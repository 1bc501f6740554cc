resource "match"
version "1.0.0"
server_script "main.lua"

permissions {
	"arena",
	"controller",
	"game.control",
	"network.events",
	"players.disconnect",
	"players.labels",
	"players.life.ghost",
	"players.life.kill",
	"players.life.read",
	"players.life.respawn",
	"players.life.visibility",
	"players.stats.apply",
	"players.stats.read",
	"players.teleport",
}

-- While this resource is off, these are answered with plugin_offline.
controller_commands {
	"add_ready_time",
	"cancel_match",
	"end_match",
	"get_server_status",
	"load_match",
	"restart_warmup",
	"start_match",
}
