server_script "main.lua"
permissions { "controller", "filesystem.read", "filesystem.write", "acl.grant:shop.*" }
