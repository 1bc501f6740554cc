package main

import "github.com/spf13/cobra"

func fleetCommands() []*cobra.Command { return nil }
