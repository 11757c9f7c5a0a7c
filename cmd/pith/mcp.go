package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/profiles/workspace"
	"github.com/pith/pith/transport/mcp"
)

func init() { register(mcpCommand) }

func mcpCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp SOURCE...",
		Short: "Give an agent tools to search and project sources, over MCP",
		Long: `Serve the tools search, project and resolve on stdin and stdout, by the Model
Context Protocol. Every call sees the sources as they are then.

'pith graph --help' lists sources. 'pith serve' has the same tools over HTTP.`,
		Example: `  pith mcp .
  pith mcp new/ --against old/`,
		Args: cobra.MinimumNArgs(1),
	}
	against := command.Flags().StringArray("against", nil, "let candidate-diff compare with this older `SOURCE`; may be repeated")
	tokenizer, flags := addTokenizerFlag(command), addSourceFlags(command, addAllLimitFlags(command))

	command.RunE = work(func(args []string) error {
		for _, source := range slices.Concat(args, *against) {
			if source == input.Stdin {
				return misuse("stdin carries the protocol, so it cannot be a source")
			}
		}
		opts := workspace.Options{Load: flags.options()}
		if err := workspace.CheckPaths(command.Context(), slices.Concat(args, *against), opts); err != nil {
			return err
		}
		opts.Load.IsResident = true
		opts.OnFailure = func(err error) { term.tell(fmt.Sprintf("pith: %s\n", err)) }
		sources := workspace.Open(args, opts)
		defer sources.Close()
		tools := mcp.Options{
			Sources:   map[string]*workspace.Workspace{"main": sources},
			Tokenizer: *tokenizer, Limits: *flags.limits, Version: version(),
		}
		if len(*against) > 0 {
			tools.Against = workspace.Open(load.Older(args, *against), opts)
			defer tools.Against.Close()
		}
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		// A call that waits for a slow source would hold up the end.
		context.AfterFunc(ctx, sources.Close)
		if tools.Against != nil {
			context.AfterFunc(ctx, tools.Against.Close)
		}
		if err := mcp.New(tools).Serve(ctx, os.Stdin, os.Stdout); err != nil && ctx.Err() == nil {
			return input.IOError(err)
		}
		return nil
	})
	return command
}
