package console

var tunablesCommands []Command
