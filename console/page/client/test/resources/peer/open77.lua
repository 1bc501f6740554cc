permission "network.events"
permission "state.write"
server_script "main.lua"
