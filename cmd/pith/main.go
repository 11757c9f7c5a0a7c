// Command pith encodes JSON as compact projections and replays them exactly.
// docs/commands.md is its manual.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/progress"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

const (
	exitRefused = 1
	exitUsage   = 2
)

// commands is filled by the init function of each command's file.
var commands []func(*console) *cobra.Command

func register(command func(*console) *cobra.Command) { commands = append(commands, command) }

func main() { os.Exit(run()) }

func run() int {
	input.Track()
	term := &console{progress: progress.New(os.Stderr)}
	command, err := newRoot(term).ExecuteC()
	term.progress.Clear()
	if err == nil {
		return 0
	}
	status := exitRefused
	if own, ok := errors.AsType[statusError](err); ok {
		if status = own.status; own.error == nil {
			return status
		}
	}
	fmt.Fprintf(os.Stderr, "pith: %s\n", strings.TrimSpace(err.Error()))
	if _, ok := errors.AsType[refusal](err); !ok {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return exitUsage
	}
	if flag := limitFlagFor[schemas.CodeOf(err)]; command.Flags().Lookup(flag) != nil {
		fmt.Fprintf(os.Stderr, "The flag --%s sets this limit.\n", flag)
	}
	if schemas.CodeOf(err) == schemas.CodeViewTooLarge && command.Flags().Lookup("stream") != nil {
		fmt.Fprintln(os.Stderr, "For JSON Lines or another sequence of any size, use -e binary --stream.")
	}
	if schemas.CodeOf(err) == schemas.CodeMissingDictionary && command.Flags().Lookup("dictionary") != nil {
		fmt.Fprintln(os.Stderr, "The flag --dictionary takes the file that the frame was written with.")
	}
	if schemas.CodeOf(err) == schemas.CodeMissingBase {
		fmt.Fprintln(os.Stderr, "The flag --base takes the view that a delta was made against, or a projection of it that is not a delta.")
	}
	if schemas.CodeOf(err) == schemas.CodeMissingKey && command.Flags().Lookup("key") != nil {
		fmt.Fprintln(os.Stderr, "The flag --key takes the input's key file, which --detach wrote.")
	}
	return status
}

// refusal marks an error from a command's work. Any other is wrong usage.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// statusError sets the exit status. Without an error, nothing is printed.
type statusError struct {
	status int
	error
}

func (s statusError) Unwrap() error { return s.error }

// misuse is wrong usage that shows only once the work has begun.
type misuse string

func (m misuse) Error() string { return string(m) }

// work makes a command's RunE from a function of its arguments.
func work(do func(args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		err := do(args)
		if _, isMisuse := errors.AsType[misuse](err); isMisuse || err == nil {
			return err
		}
		return refusal{err}
	}
}

func newRoot(term *console) *cobra.Command {
	root := &cobra.Command{
		Use:   "pith",
		Short: "Encode JSON in far fewer tokens, and get the same bytes back",
		Example: `  pith encode data.json -o data.pith --stats
  pith decode data.pith`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	for _, command := range commands {
		root.AddCommand(command(term))
	}
	root.InitDefaultCompletionCmd()
	requireSubcommands(root)
	addVersionFlag(root)

	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Args = func(_ *cobra.Command, topic []string) error {
			_, _, err := root.Find(topic)
			return err
		}
	}
	return root
}

// requireSubcommands makes a bare group of commands wrong usage, where cobra
// would print help among the results and report success.
func requireSubcommands(group *cobra.Command) {
	for _, command := range group.Commands() {
		requireSubcommands(command)
	}
	if group.Runnable() {
		return
	}
	group.RunE = func(group *cobra.Command, _ []string) error {
		var names []string
		for _, command := range group.Commands() {
			if command.IsAvailableCommand() {
				names = append(names, command.Name())
			}
		}
		return fmt.Errorf("name a command: %s", strings.Join(names, ", "))
	}
}

// addVersionFlag does without cobra's version template, which would link
// text/template and so keep the linker from dropping unused methods.
func addVersionFlag(root *cobra.Command) {
	wanted := root.Flags().Bool("version", false, "print the version")
	otherwise := root.RunE
	root.RunE = func(root *cobra.Command, args []string) error {
		if !*wanted {
			return otherwise(root, args)
		}
		_, err := fmt.Fprintln(root.OutOrStdout(), "pith", version())
		return err
	}
}

func version() string {
	release := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		release = info.Main.Version
	}
	return fmt.Sprintf("%s, format %d", release, max(schemas.Text.NewestWritten(), schemas.Binary.NewestWritten()))
}

// before adds a step that runs once the flags are parsed, after those that other flags have added.
func before(command *cobra.Command, step func(*cobra.Command, []string) error) {
	earlier := command.PreRunE
	command.PreRunE = func(command *cobra.Command, args []string) error {
		if earlier != nil {
			if err := earlier(command, args); err != nil {
				return err
			}
		}
		return step(command, args)
	}
}
