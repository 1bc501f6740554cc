// Package console runs an operator's commands on a host: status, ensure, kick, ready and the others that `help`
// lists, and those that resources register. Players cannot reach these commands through chat.
//
// [New] makes the console of a host. Give it lines in any of these ways:
//
//   - [Console.Execute] runs one line, and returns the reply.
//   - [Console.ServePipe] runs the lines of a reader, such as os.Stdin.
//   - [Console.ServeExec] is the HTTP handler that `readyroom exec` talks to.
//   - The packages rcon and page serve RCON clients and browsers.
//
// # Commands of your own
//
// A [Command] has a usage line and a function. The console checks the number of arguments against the usage line,
// and uses it for help and tab completion. The function gets a [Call], with the arguments and the reply.
// Add commands with [Console.Add], or to the whole readyroom command with cli.Options.Commands.
package console
