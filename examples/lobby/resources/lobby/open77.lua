resource "lobby"
version "1.0.0"
permissions { "network.events", "players.life.read", "players.teleport" }
server_script "main.lua"
