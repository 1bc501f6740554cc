resource "creator"
version "1.0.0"
permission "network.events"
server_script "main.lua"
