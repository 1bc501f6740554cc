server_script "main.lua"
