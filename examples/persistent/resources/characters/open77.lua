resource "characters"
version "1.0.0"
permissions { "database.access", "players.disconnect" }
server_script "main.lua"
