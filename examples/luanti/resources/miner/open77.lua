resource "miner"
version "1.0.0"
permissions { "game.command" }
server_script "main.lua"
