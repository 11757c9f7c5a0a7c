package main

import (
	"errors"
	"fmt"
	"io"
	"time"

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
		if err = feed(writer, source, read, written); err == nil {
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
		term.tell(fmt.Sprintf("pith: note: %s bytes are not JSON values in UTF-8 of up to 8 MiB each; they are kept as they are\n", table.Count(int(writer.Kept()))))
	}
	return err
}

// longestWait is how long input may stay unwritten, and so the most that Ctrl-C can lose of a live log.
const longestWait = time.Second

// feed copies to a writer, and flushes it whenever the source is too slow to fill a piece in time.
func feed(writer *pith.StreamWriter, source *input.Source, read, written *tally) error {
	// A file never keeps us waiting, and gives the same stream each time.
	if source.IsFile() {
		_, err := io.Copy(writer, io.TeeReader(source, read))
		return err
	}
	type chunk struct {
		data []byte
		err  error
	}
	// The reader fills one buffer while the other is written. After a failure, it ends with the process.
	chunks, buffers := make(chan chunk), [2][]byte{make([]byte, 256<<10), make([]byte, 256<<10)}
	go func() {
		for turn := 0; ; turn ^= 1 {
			n, err := source.Read(buffers[turn])
			if chunks <- (chunk{buffers[turn][:n], err}); err != nil {
				return
			}
		}
	}()
	ticks, waited := time.Tick(longestWait/4), time.Duration(0)
	for {
		select {
		case c := <-chunks:
			before := written.bytes
			if _, err := io.MultiWriter(read, writer).Write(c.data); err != nil || errors.Is(c.err, io.EOF) {
				return err
			} else if c.err != nil {
				return c.err
			}
			if written.bytes > before {
				waited = 0
			}
		case <-ticks:
			if waited += longestWait / 4; waited < longestWait {
				continue
			}
			if err := writer.Flush(); err != nil {
				return err
			}
			waited = 0
		}
	}
}
