package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/codec/tokens"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

type outputPath string

func addOutputFlag(command *cobra.Command) *outputPath {
	path := outputPath(output.Stdout)
	command.Flags().VarP(&path, "output", "o", "write the result to `FILE`, whole or not at all; - is stdout")
	return &path
}

func (p *outputPath) String() string { return string(*p) }
func (p *outputPath) Type() string   { return "FILE" }

func (p *outputPath) Set(path string) error {
	if path == "" {
		return errors.New("the file name is empty")
	}
	*p = outputPath(path)
	return nil
}

// choice is a flag that takes one of a few names.
type choice struct {
	value *string
	check func(string) error
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "NAME" }

func (c choice) Set(name string) error {
	*c.value = name
	return c.check(name)
}

// complete offers words for a flag's value, and no file names.
func complete(command *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func addTokenizerFlag(command *cobra.Command) *string {
	name := tokens.Default
	usage := "count tokens with " + strings.Join(tokens.Names(), ", ") + " or the path of a Hugging Face tokenizer.json"
	command.Flags().Var((*tokenizerName)(&name), "tokenizer", usage)
	// The shell offers files where no name fits.
	cobra.CheckErr(command.RegisterFlagCompletionFunc("tokenizer", cobra.FixedCompletions(tokens.Names(), cobra.ShellCompDirectiveDefault)))
	return &name
}

// tokenizerName is a flag that holds a name for tokens.Load, and never a path.
type tokenizerName string

func (n *tokenizerName) String() string { return string(*n) }
func (n *tokenizerName) Type() string   { return "NAME" }

func (n *tokenizerName) Set(value string) error {
	err := tokens.Check(value)
	if err != nil && isPath(value) {
		input.Note(value)
		value, err = tokens.Register(value)
	}
	*n = tokenizerName(value)
	return err
}

// isPath tells a file, even a missing one, from a misspelt name.
func isPath(value string) bool {
	_, err := os.Stat(value)
	return err == nil || strings.ContainsAny(value, `./\`)
}

var limitFlagFor = map[schemas.Code]string{
	schemas.CodeViewTooLarge: "max-size",
	schemas.CodeTooDeep:      "max-depth",
	schemas.CodeFieldTooLong: "max-field",
}

// addLimitFlags adds the flag of each limit, named by the code of its refusal.
func addLimitFlags(command *cobra.Command, codes ...schemas.Code) *schemas.Limits {
	limits := schemas.Limits{}.Effective()
	most := schemas.Limits{ViewBytes: math.MaxInt, Depth: math.MaxInt, FieldBytes: math.MaxInt}.Effective()
	flags := map[schemas.Code]struct {
		limit
		usage string
	}{
		schemas.CodeViewTooLarge: {limit{&limits.ViewBytes, most.ViewBytes, true}, "refuse a view larger than this"},
		schemas.CodeTooDeep:      {limit{&limits.Depth, most.Depth, false}, "refuse arrays and objects nested deeper than this"},
		schemas.CodeFieldTooLong: {limit{&limits.FieldBytes, most.FieldBytes, true}, "refuse a profile, root or revision longer than this"},
	}
	for _, code := range codes {
		command.Flags().Var(flags[code].limit, limitFlagFor[code], flags[code].usage)
		complete(command, limitFlagFor[code])
	}
	return &limits
}

func addAllLimitFlags(command *cobra.Command) *schemas.Limits {
	return addLimitFlags(command, schemas.CodeViewTooLarge, schemas.CodeTooDeep, schemas.CodeFieldTooLong)
}

// limit is a flag that takes a number from 1 to most; a size may have a unit.
type limit struct {
	value  *int
	most   int
	isSize bool
}

var sizeUnits = map[string]int{
	"": 1, "b": 1,
	"kb": 1e3, "mb": 1e6, "gb": 1e9,
	"k": 1 << 10, "m": 1 << 20, "g": 1 << 30,
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
}

func (l limit) String() string { return l.format(*l.value) }

func (l limit) format(n int) string {
	for _, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := sizeUnits[strings.ToLower(unit)]; l.isSize && n%size == 0 {
			return strconv.Itoa(n/size) + unit
		}
	}
	return strconv.Itoa(n)
}

func (l limit) Type() string {
	if l.isSize {
		return "SIZE"
	}
	return "N"
}

func (l limit) Set(text string) error {
	suffix := strings.TrimLeft(text, "0123456789")
	count, err := strconv.Atoi(strings.TrimSuffix(text, suffix))
	unit := sizeUnits[strings.ToLower(strings.TrimSpace(suffix))]
	switch {
	case l.isSize && (err != nil || unit == 0):
		return errors.New("write a whole number of bytes, KiB, MiB, GiB, KB, MB or GB, such as 64MiB")
	case !l.isSize && (err != nil || suffix != ""):
		return errors.New("write a whole number")
	case count < 1:
		return errors.New("the least is 1")
	case count > l.most/unit:
		return fmt.Errorf("the most is %s", l.format(l.most))
	}
	*l.value = count * unit
	return nil
}
