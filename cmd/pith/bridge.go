package main

import (
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/pith/pith/internal/bridge"
)

func init() { register(bridgeCommand) }

func bridgeCommand(*console) *cobra.Command {
	return &cobra.Command{
		Use:    "bridge",
		Short:  "Answer the calls of the Python package, on stdin and stdout",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: work(func([]string) error {
			// Ctrl-C is for the caller, who may go on. Its end closes stdin.
			signal.Ignore(os.Interrupt)
			return bridge.Serve(os.Stdin, os.Stdout)
		}),
	}
}
