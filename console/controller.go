package console

var controllerCommands []Command
