package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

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

// headersVariable keeps secrets out of the list of processes.
const headersVariable = "PITH_HEADERS"

func proxyCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "proxy [flags] (-- COMMAND [ARG]... | --url URL)",
		Short: "Wrap an MCP server so that its JSON results take fewer tokens",
		Long: `Relay between an MCP client on stdio and a server. JSON in a tool's result reaches
the model as the cheaper of minified JSON and a projection, and a large result in
pages. Files' texts and the results of tools with a user interface pass untouched.

A COMMAND's stderr, signals and exit status pass through. The savings go to stderr
at the end. ` + headersVariable + ` may hold headers for --url, one to a line.`,
		Example: `  pith proxy -- npx -y @modelcontextprotocol/server-memory
  pith proxy --exclude 'export_*' --url https://example.com/mcp`,
	}
	opts, flags := proxy.Options{MaxTokens: proxy.DefaultMaxTokens}, command.Flags()
	flags.SetInterspersed(false)
	addToolFlags(command, &opts.Exclude, &opts.Include)
	flags.Var(limit{&opts.MaxTokens, math.MaxInt32, false}, "max-tokens", "give a result with more tokens than this in pages")
	flags.BoolVar(&opts.KeepStructured, "keep-structured", false, "leave structuredContent and outputSchema in place")
	address := flags.String("url", "", "wrap the server at this `URL`, over streamable HTTP")
	headers := flags.StringArray("header", nil, "send this `HEADER`, as 'Name: value', to the URL; may be repeated")
	tokenizer, limits := addTokenizerFlag(command), addLimitFlags(command, schemas.CodeViewTooLarge, schemas.CodeTooDeep)
	limits.ViewBytes = proxy.DefaultLineBytes
	size := flags.Lookup(limitFlagFor[schemas.CodeViewTooLarge])
	size.DefValue, size.Usage = size.Value.String(), "stream a longer message through unread"

	command.Args = func(_ *cobra.Command, args []string) error {
		opts.Tokenizer, opts.Limits = *tokenizer, *limits
		switch {
		case flags.Changed("url") == (len(args) > 0):
			return errors.New("give either the server's command, after --, or its --url")
		case len(*headers) > 0 && len(args) > 0:
			return errors.New("--header needs --url")
		}
		return opts.Check()
	}
	command.RunE = work(func(args []string) error {
		if len(args) > 0 {
			return proxyToCommand(term, args, opts)
		}
		return proxyToURL(command.Context(), term, *address, *headers, opts)
	})
	return command
}

// addToolFlags adds the flags that overrule which tools' results stay as they are.
func addToolFlags(command *cobra.Command, exclude, include *[]string) {
	flags := command.Flags()
	flags.StringArrayVar(exclude, "exclude", nil, "leave the results of this `TOOL` untouched; may hold * and be repeated")
	flags.StringArrayVar(include, "include", nil, "shrink the results of this `TOOL` even if they may be a file's text")
}

func proxyToCommand(term *console, args []string, opts proxy.Options) error {
	server := exec.Command(args[0], args[1:]...)
	server.Stderr = os.Stderr
	status, savings, err := proxy.Run(server, os.Stdin, os.Stdout, opts)
	if err != nil {
		if status = exitCannotRun; errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			status = exitNotFound
		}
		return statusError{status, fmt.Errorf("cannot run %q: %w", args[0], input.IOError(err))}
	}
	term.tell(fmt.Sprintf("pith: %s\n", savings))
	return statusError{status: status}
}

func proxyToURL(ctx context.Context, term *console, address string, headers []string, opts proxy.Options) error {
	header, err := proxy.ParseHeaders(strings.Split(os.Getenv(headersVariable), "\n"))
	if err != nil {
		return fmt.Errorf("%s: %w", headersVariable, err)
	}
	fromFlags, err := proxy.ParseHeaders(headers)
	if err != nil {
		return fmt.Errorf("--header: %w", err)
	}
	maps.Copy(header, fromFlags)
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	tell := func(message string) { term.tell("pith: " + message + "\n") }
	savings, err := proxy.RunRemote(ctx, proxy.Remote{URL: address, Header: header, Log: tell}, os.Stdin, os.Stdout, opts)
	if err != nil {
		return err
	}
	tell(savings.String())
	return nil
}
