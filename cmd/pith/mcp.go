package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pith/pith/graph"
	"github.com/pith/pith/graph/load"
	"github.com/pith/pith/internal/input"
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

	loader := func(sources []string) mcp.Loader {
		if len(sources) == 0 {
			return nil
		}
		return func(ctx context.Context) (*graph.Graph, error) {
			g, err := load.Load(ctx, sources, flags.options())
			if err != nil && ctx.Err() == nil {
				term.tell(fmt.Sprintf("pith: %s\n", err))
			}
			return g, err
		}
	}
	command.RunE = work(func(args []string) error {
		for _, source := range slices.Concat(args, *against) {
			if source == input.Stdin {
				return misuse("stdin carries the protocol, so it cannot be a source")
			}
			if isMissingPath(source) {
				if _, err := load.Load(command.Context(), []string{source}, flags.options()); err != nil {
					return err
				}
			}
		}
		server := mcp.New(mcp.Options{
			Sources: map[string]mcp.Loader{"main": loader(args)}, Against: loader(*against),
			Tokenizer: *tokenizer, Limits: *flags.limits, Version: version(),
		})
		defer server.Close()
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, server.Close)
		if err := server.Serve(ctx, os.Stdin, os.Stdout); err != nil && ctx.Err() == nil {
			return input.IOError(err)
		}
		return nil
	})
	return command
}

// isMissingPath spots a mistyped source without the go command, which may be slow.
func isMissingPath(source string) bool {
	if _, err := os.Stat(source); err == nil || strings.Contains(source, "...") {
		return false
	}
	first, _, nested := strings.Cut(filepath.ToSlash(source), "/")
	isImportPath := nested && strings.Contains(first, ".") || filepath.Ext(source) == ""
	return filepath.IsAbs(source) || strings.HasPrefix(source, ".") || !isImportPath
}
