package main

import (
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/table"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
)

// tally counts the bytes that pass, and shows them as progress.
type tally struct {
	term  *console
	step  string
	bytes int
}

func (t *tally) Write(data []byte) (int, error) {
	if t.bytes += len(data); t.step != "" {
		t.term.progress.Step(fmt.Sprintf("%s: %s MB", t.step, table.Count(t.bytes/1e6)))
	}
	return len(data), nil
}

func checkStreamFlags(flags *pflag.FlagSet, opts pith.Options) error {
	if opts.Encoding != schemas.Binary {
		return misuse("--stream needs -e binary")
	}
	for _, name := range []string{"minify", "base", "dictionary", "detach", "key", "max-size"} {
		if flags.Changed(name) {
			return misuse("--stream keeps every byte of an input of any size, and takes no --" + name)
		}
	}
	if opts.MaxVersion == schemas.FirstVersion {
		return misuse("--stream needs version 2")
	}
	return nil
}

func encodeStream(term *console, path string, out outputPath, opts pith.Options, showsStats bool) error {
	source, err := term.open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	if _, isProjection := replay.Recognize(source.Start); isProjection {
		return about(path, misuse("the input is a projection; pipe 'pith decode' into 'pith encode --stream'"))
	}
	read, written := &tally{term: term, step: "encoding " + inputName(path)}, new(tally)
	var writer *pith.StreamWriter
	err = term.stream(out, func(to io.Writer) (err error) {
		writer, err = pith.NewStreamWriter(io.MultiWriter(to, written), pith.StreamOptions{Binding: opts.Binding, Limits: opts.Limits})
		if err != nil {
			return err
		}
		if _, err = io.Copy(writer, io.TeeReader(source, read)); err == nil {
			return writer.Close()
		} else if schemas.CodeOf(err) == "" {
			err = input.IOError(err)
		}
		return about(path, err)
	})
	if err == nil && showsStats {
		term.tell(fmt.Sprintf("%s bytes became %s.\n", table.Count(read.bytes), table.Count(written.bytes)))
	}
	if err == nil && writer.Kept() > 0 {
		term.tell(fmt.Sprintf("pith: note: %s bytes are not JSON values of up to 8 MiB; they are kept as they are\n", table.Count(int(writer.Kept()))))
	}
	return err
}

// copyStream writes each piece once it has been checked. It shows progress unless the pieces go to the terminal.
func copyStream(term *console, path string, to io.Writer, reader *pith.StreamReader, showsProgress bool) error {
	if showsProgress {
		to = io.MultiWriter(to, &tally{term: term, step: "replaying " + inputName(path)})
	}
	_, err := reader.WriteTo(to)
	term.progress.Clear()
	return about(path, err)
}
