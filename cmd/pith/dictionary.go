package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

// dictionaryFlag names the files of dictionaries. A writer uses the first, and a reader the one that a frame names.
type dictionaryFlag struct {
	paths  []string
	loaded []*schemas.Dictionary
}

func addDictionaryFlag(command *cobra.Command) *dictionaryFlag {
	flag := new(dictionaryFlag)
	command.Flags().StringArrayVar(&flag.paths, "dictionary", nil, "use the dictionary in `FILE`, from 'pith train', for small binary frames; may be repeated")
	before(command, work(func([]string) error { return flag.load() }))
	return flag
}

// first returns nil if there is no dictionary.
func (d *dictionaryFlag) first() *schemas.Dictionary {
	if len(d.loaded) == 0 {
		return nil
	}
	return d.loaded[0]
}

func (d *dictionaryFlag) load() error {
	for _, path := range d.paths {
		if path == "" || path == input.Stdin {
			return misuse("--dictionary takes the name of a file")
		}
		var dictionary *schemas.Dictionary
		file, err := input.View(path, schemas.Limits{})
		if err == nil {
			dictionary, err = schemas.ParseDictionary(file)
		}
		if err != nil {
			return fmt.Errorf("--dictionary %w", about(path, err))
		}
		d.loaded = append(d.loaded, dictionary)
	}
	return nil
}
