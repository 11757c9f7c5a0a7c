package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/proxy"
)

func init() { register(proxyCommand) }

// The statuses that a shell gives, so that they are not taken for the server's own.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

func proxyCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "proxy [flags] -- COMMAND [ARG]...",
		Short: "Wrap an MCP server so that its JSON results take fewer tokens",
		Long: `Run a stdio MCP server and relay its messages. Where a tool's result is JSON, the
model gets a projection instead, if that takes fewer tokens and has been replayed.

Stderr, signals and the exit status pass through. The savings go to stderr at the end.`,
		Example: `  pith proxy -- npx -y @modelcontextprotocol/server-memory`,
		Args:    cobra.MinimumNArgs(1),
	}
	command.Flags().SetInterspersed(false)
	keep := command.Flags().Bool("keep-structured", false, "leave structuredContent and outputSchema in place")
	tokenizer, limits := addTokenizerFlag(command), addLimitFlags(command, schemas.CodeViewTooLarge, schemas.CodeTooDeep)

	command.RunE = work(func(args []string) error {
		server := exec.Command(args[0], args[1:]...)
		server.Stderr = os.Stderr
		status, savings, err := proxy.Run(server, os.Stdin, os.Stdout, proxy.Options{Tokenizer: *tokenizer, KeepStructured: *keep, Limits: *limits})
		if err != nil {
			if status = exitCannotRun; errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
				status = exitNotFound
			}
			return statusError{status, fmt.Errorf("cannot run %q: %w", args[0], input.IOError(err))}
		}
		term.tell(fmt.Sprintf("pith: %s\n", savings))
		return statusError{status: status}
	})
	return command
}
