resource "rules"
version "1.0.0"
server_script "main.lua"
