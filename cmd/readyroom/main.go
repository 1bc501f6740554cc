// Command readyroom runs Lua resources for game servers, behind a join gate.
package main

import "github.com/readyroom/readyroom/cmd/cli"

func main() { cli.Main(cli.Options{}) }
