package console

var inspectCommands []Command
