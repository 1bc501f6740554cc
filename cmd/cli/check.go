package cli

import (
	"fmt"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/readyroom/readyroom/cmd/internal/check"
	"github.com/readyroom/readyroom/cmd/internal/server"
)

func checkCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{
		Use:   "check [DIR]",
		Short: "Find faults in a server or one resource, without running any script",
		Args:  cobra.MaximumNArgs(1),
	}
	asJSON := command.Flags().Bool("json", false, "print the findings as a JSON list")
	overrides := addSetFlag(command)

	command.RunE = func(_ *cobra.Command, args []string) error {
		// An error in the settings of a folder that exists is a finding, and the check goes on.
		folder, only, openErr := program.FindFolder(dirOf(args), *overrides...)
		if folder.Dir == "" {
			return openErr
		}

		findings, resources := check.Folder(folder, openErr, only)
		if *asJSON {
			printFindingsAsJSON(findings)
		} else {
			printFindings(findings, resources)
		}
		if len(findings) > 0 {
			return statusFailed
		}
		return nil
	}
	return command
}

func printFindings(findings []check.Finding, resources int) {
	for _, finding := range findings {
		fmt.Println(finding)
	}
	fmt.Fprintf(os.Stderr, "%s in %s\n", plural(len(findings), "finding"), plural(resources, "resource"))
}

func printFindingsAsJSON(findings []check.Finding) {
	// Findings are only strings and numbers, so with invalid UTF-8 allowed they always encode.
	data, _ := json.Marshal(findings, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	fmt.Println(string(data))
}
