resource "ranked"
version "1.0.0"
dependency "characters"
permissions { "players.life.read", "players.teleport" }
server_script "main.lua"
