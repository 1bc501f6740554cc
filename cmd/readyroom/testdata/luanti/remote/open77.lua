server_script "main.lua"
permissions {
	"game.command", "players.teleport", "players.labels", "players.life.read", "players.life.kill",
	"players.life.respawn", "players.life.freeze", "players.stats.read", "players.stats.apply",
	"players.identity.sensitive",
}
