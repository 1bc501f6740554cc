package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/readyroom/readyroom/cmd/internal/server"
	"github.com/readyroom/readyroom/cmd/internal/starter"
	"github.com/readyroom/readyroom/cmd/internal/stub"
	"github.com/readyroom/readyroom/internal/text"
)

func stubCommand(program *server.Program) *cobra.Command {
	command := &cobra.Command{
		Use:   "stub [DIR]",
		Short: "Write stand-ins for the game namespaces and the dependencies that are missing",
		Args:  cobra.MaximumNArgs(1),
	}
	overrides := addSetFlag(command)

	command.RunE = func(_ *cobra.Command, args []string) error {
		folder, only, err := program.FindFolder(dirOf(args), *overrides...)
		if err != nil {
			return err
		}

		found := folder.Scanner().Latest()
		var resources []string
		for _, name := range found.Names() {
			if !found.Bundles[name].BuiltIn && (only == "" || name == only) {
				resources = append(resources, name)
			}
		}
		plan := stub.For(found, resources, program.API().Library)
		if err := writeStandIns(folder, plan.StandIns); err != nil {
			return err
		}

		unloaded := unloadedStandIns(program, dirOf(args), *overrides)
		for _, note := range slices.Concat(found.Problems, plan.Notes, unloaded) {
			fmt.Println("note:", text.Escape(note))
		}
		fmt.Println(plural(len(plan.StandIns), "stand-in"), "written")
		return nil
	}
	return command
}

// writeStandIns writes each stand-in into its own folder, and says so. It never overwrites a file.
func writeStandIns(folder server.Folder, standIns []stub.StandIn) error {
	for _, standIn := range standIns {
		dir := filepath.Join(folder.Root(), server.StandInsFolder, standIn.Name)
		for _, name := range slices.Sorted(maps.Keys(standIn.Files)) {
			path := filepath.Join(dir, name)
			written, err := starter.Create(path, []byte(standIn.Files[name]))
			if err != nil {
				return err
			}
			if !written {
				fmt.Println("kept ", path)
			}
		}
		fmt.Printf("wrote %s, for %s\n", dir, standIn.For)
	}
	return nil
}

// unloadedStandIns returns a note if the server's settings leave out a stand-in that is there.
// It opens the folder anew, since a lone resource's settings depend on whether there are any.
func unloadedStandIns(program *server.Program, dir string, overrides []string) (notes []string) {
	folder, _, err := program.FindFolder(dir, overrides...)
	if err != nil {
		return []string{err.Error()}
	}
	found := folder.Scanner().Latest()
	selected, _ := found.Select(folder.Config.Resources.Load)
	for name, b := range found.Bundles {
		if b.IsStandIn() && !slices.Contains(selected, name) {
			return []string{fmt.Sprintf("to run the stand-ins, add %q to resources.load", server.StandInsFolder+"/*")}
		}
	}
	return nil
}
