resource "door"
version "1.0.0"
permissions { "network.events", "players.labels" }
server_script "main.lua"
