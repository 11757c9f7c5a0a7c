package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	redislog "github.com/redis/go-redis/v9/logging"
	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/listen"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/server"
)

func init() { register(serveCommand) }

type serveFlags struct {
	dictionaries             *dictionaryFlag
	address, tlsCert, tlsKey string
	token                    *tokenFlag
	cache                    string
	cacheBytes               int
	keep                     time.Duration
	noToken                  bool
	named                    []string
	sources                  *sourceFlags
	workers                  int
	timeout                  time.Duration
	logLevel, logFormat      string
}

func serveCommand(*console) *cobra.Command {
	command := &cobra.Command{
		Use:   "serve",
		Short: "Encode, store and project views over HTTP",
		Long: `Run the HTTP service until Ctrl-C or SIGTERM. /openapi.json lists its routes.

It listens on loopback. Any other address needs a bearer token. With sources and
no token it makes one, in a file that only you can read and that 'pith push' and
'pith pull' find.`,
		Example: `  pith serve --source app=.
  pith serve --listen :7484 --token-file token --tls-cert cert.pem --tls-key key.pem --cache redis://cache:6379`,
		Args: cobra.NoArgs,
	}
	f, flags := &serveFlags{token: addTokenFlag(command), logLevel: "info", logFormat: "text"}, command.Flags()
	flags.StringVar(&f.address, "listen", "127.0.0.1:7484", "listen on `HOST:PORT`; port 0 picks a free one")
	f.dictionaries = addDictionaryFlag(command)
	flags.StringVar(&f.tlsCert, "tls-cert", "", "serve TLS with the certificate chain in this PEM `FILE`")
	flags.StringVar(&f.tlsKey, "tls-key", "", "the certificate's private key, in this PEM `FILE`")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	flags.StringVar(&f.cache, "cache", "", "keep views in this `FOLDER` or redis:// URL (in the user's cache folder by default)")
	flags.Var(limit{&f.cacheBytes, math.MaxInt, true}, "cache-size", "bound the cache's folder (1GiB by default)")
	flags.Lookup("cache-size").DefValue = "0"
	flags.DurationVar(&f.keep, "keep", cache.DefaultKeep, "promise to keep a stored view for this `TIME`")
	flags.BoolVar(&f.noToken, "no-token", false, "make no token: every user of this machine can then read the sources")
	command.MarkFlagsMutuallyExclusive("no-token", "token-file")
	flags.StringArrayVar(&f.named, "source", nil, "offer a source under a name, as `NAME=SOURCE`; may be repeated")
	flags.Var(limit{&f.workers, 1 << 16, false}, "workers", "work on this many requests at once (one a core by default)")
	flags.DurationVar(&f.timeout, "timeout", time.Minute, "bound the `TIME` to read a body, to write a response and to shut down")
	addChoiceFlag(command, &f.logLevel, "log-level", "", "least level that is logged, where debug shows each request", "debug", "info", "warn", "error")
	addChoiceFlag(command, &f.logFormat, "log-format", "", "form of the log", "text", "json")
	f.sources = addSourceFlags(command, addAllLimitFlags(command))
	size := flags.Lookup(limitFlagFor[schemas.CodeViewTooLarge])
	size.DefValue = "16MiB"
	cobra.CheckErr(size.Value.Set(size.DefValue))
	command.RunE = work(func([]string) error { return f.serve(command) })
	return command
}

func (f *serveFlags) serve(command *cobra.Command) error {
	opts, err := f.options()
	if err != nil {
		return err
	}
	address, err := listen.Resolve(f.address, opts.Token != "")
	if err != nil {
		return misuse(err.Error())
	}
	if command.Flags().Changed("tls-cert") {
		if err := address.UseTLS(f.tlsCert, f.tlsKey); err != nil {
			return err
		}
	}
	redislog.Disable() // its lines have their own format, and its errors reach our log anyway
	cacheOptions := cache.Options{MaxBytes: int64(f.cacheBytes), Keep: f.keep, Logger: opts.Logger}
	if opts.Cache, err = cache.Open(cmp.Or(f.cache, cacheDir("serve")), cacheOptions); err != nil {
		return fmt.Errorf("--cache: %w", err)
	}
	defer opts.Cache.Close()
	socket, err := address.Listen()
	if err != nil {
		return err
	}
	ownTokenFile := ""
	if opts.Token == "" && len(opts.Sources) > 0 && !f.noToken {
		if opts.Token, ownTokenFile, err = ownToken(strconv.Itoa(socket.Port())); err != nil {
			return fmt.Errorf("cannot keep a token for the sources; give --token-file or --no-token: %w", err)
		}
		defer os.Remove(ownTokenFile)
	}
	handler, err := server.New(opts)
	if err != nil {
		return err
	}
	if err := opts.Cache.Ping(command.Context()); err != nil {
		opts.Logger.Warn("views cannot be stored or fetched until the cache is back", "error", err)
	}
	address.Warn(opts.Logger)
	return socket.Serve(command.Context(), handler, f.timeout, opts.Logger, func() {
		opts.Logger.Info("listening", "url", socket.URL())
		if ownTokenFile != "" {
			opts.Logger.Info("requests need a token: pith push and pull find it, and other clients send "+
				"'Authorization: Bearer' and the text of this file; --no-token does without", "file", ownTokenFile)
		}
	})
}

func (f *serveFlags) options() (opts server.Options, err error) {
	opts = server.Options{
		Sources: map[string][]string{}, Load: f.sources.options(), Limits: *f.sources.limits,
		Workers: f.workers, Timeout: f.timeout, Logger: f.logger(), Dictionaries: f.dictionaries.loaded,
	}
	// Sources are the operator's own files: the low limit is for what clients cause.
	opts.Load.Limits.ViewBytes = max(opts.Limits.ViewBytes, schemas.Limits{}.Effective().ViewBytes)
	for _, pair := range f.named {
		name, source, _ := strings.Cut(pair, "=")
		if name == "" || source == "" {
			return opts, misuse(fmt.Sprintf("--source takes NAME=SOURCE, not %q", pair))
		}
		opts.Sources[name] = append(opts.Sources[name], source)
	}
	if f.timeout <= 0 {
		return opts, misuse("--timeout must be more than 0, such as 30s")
	}
	if f.keep <= 0 {
		return opts, misuse("--keep must be more than 0, such as 10m")
	}
	if f.cacheBytes > 0 && cache.IsURL(f.cache) {
		return opts, misuse("--cache-size bounds a folder; Redis has its own maxmemory")
	}
	opts.Token, err = f.token.read()
	return opts, err
}

func (f *serveFlags) logger() *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(f.logLevel)) // the flag takes only names of levels
	opts := &slog.HandlerOptions{Level: level}
	if f.logFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, opts))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, opts))
}
