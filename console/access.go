package console

var accessCommands []Command
