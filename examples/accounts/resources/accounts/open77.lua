resource "accounts"
version "1.0.0"
permissions { "crypto.passwords", "tickets.issue", "http.serve" }
server_script "main.lua"
