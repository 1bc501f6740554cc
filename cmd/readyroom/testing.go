package main

import "github.com/spf13/cobra"

func testingCommands() []*cobra.Command { return nil }
