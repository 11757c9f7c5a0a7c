package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pith/pith/bench"
	"github.com/pith/pith/bench/quiz"
	"github.com/pith/pith/cmd/pith/internal/output"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/schemas"
)

const maxQuestions = 900 // The prompts' sample answers start at 901.

func quizCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "quiz FILE... -o DIR",
		Short: "Test how well your model reads projections",
		Long: `Write two prompts with the same questions about your files: DIR/prompts/json.txt
shows them as minified JSON and DIR/prompts/pith.txt as projections. Give each
to your model in a fresh conversation, and mark the replies with
'pith bench quiz score'. The answers are in DIR/key.json.`,
		Example: `  pith bench quiz a.json b.json -o quiz
  pith bench quiz score reply.txt --key quiz/key.json`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := command.Flags()
	seed := flags.Uint64("seed", 1, "draw the questions with seed `N`")
	count := 50
	flags.Var(limit{&count, maxQuestions, false}, "questions", "ask this many questions")
	conversations := flags.Bool("conversations", false, "take each file for a conversation, as 'pith bench --conversations' does")
	var dir outputPath
	flags.VarP(&dir, "output", "o", "write the prompts and the key into `DIR`")
	cobra.CheckErr(errors.Join(command.MarkFlagRequired("output"), command.MarkFlagDirname("output")))
	limits := addLimitFlags(command, schemas.CodeViewTooLarge)
	command.PreRunE = func(*cobra.Command, []string) error {
		if dir == "-" {
			return errors.New("a quiz is three files, so -o must name a folder")
		}
		return nil
	}
	command.RunE = work(func(paths []string) error {
		var documents []quiz.Document
		for _, path := range paths {
			view, err := term.read(input.View, path, *limits, "encoding")
			if err != nil {
				return err
			}
			loaded, err := loadDocuments(view, *conversations, *limits)
			if err != nil {
				return about(path, err)
			}
			documents = append(documents, loaded...)
		}
		term.progress.Step("drawing questions")
		made, err := quiz.New(documents, *seed, count)
		if err != nil {
			return err
		}
		if err := writeQuiz(term, string(dir), made); err != nil {
			return err
		}
		if drawn := len(made.Key.Questions); drawn < count {
			term.tell(fmt.Sprintf("pith: the input allows only %d of the %d questions\n", drawn, count))
		}
		return nil
	})
	command.AddCommand(quizScoreCommand(term))
	return command
}

func loadDocuments(data []byte, isConversation bool, limits schemas.Limits) ([]quiz.Document, error) {
	if !isConversation {
		document, err := quiz.Load(data, limits)
		return []quiz.Document{document}, err
	}
	results, err := bench.ToolResults(data)
	if err != nil {
		return nil, err
	}
	return quiz.LoadConversation(results, limits)
}

// writeQuiz removes the old key first and writes the new one last, so that a
// failure never leaves a key beside prompts that it does not belong to.
func writeQuiz(term *console, dir string, made quiz.Quiz) error {
	prompts, key := filepath.Join(dir, "prompts"), filepath.Join(dir, "key.json")
	if err := os.MkdirAll(prompts, 0o777); err != nil {
		return about(prompts, input.IOError(err))
	}
	jsonPrompt, pithPrompt := filepath.Join(prompts, "json.txt"), filepath.Join(prompts, "pith.txt")
	if err := cannotWrite(output.Check(key, jsonPrompt, pithPrompt)); err != nil {
		return err
	}
	// The old key is no input: the new files hold nothing of it.
	if old, err := os.ReadFile(key); err == nil {
		if _, err := quiz.ReadKey(old); err != nil {
			return fmt.Errorf("will not replace %w", about(key, err))
		}
	}
	if err := os.Remove(key); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return about(key, input.IOError(err))
	}
	if err := term.write(outputPath(jsonPrompt), made.JSONPrompt); err != nil {
		return err
	}
	if err := term.write(outputPath(pithPrompt), made.PithPrompt); err != nil {
		return err
	}
	return term.write(outputPath(key), made.Key.File())
}

func quizScoreCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "score [ANSWERS] --key KEY",
		Short: "Score a model's answers to a quiz",
		Long: `Score a model's reply, overall and by type of question, and list the misses.
Input is stdin when ANSWERS is - or absent.`,
		Example: "  pith bench quiz score reply.txt --key quiz/key.json",
		Args:    cobra.MaximumNArgs(1),
	}
	keyPath := command.Flags().String("key", "", "read the right answers from `KEY`, the quiz's key.json")
	cobra.CheckErr(command.MarkFlagRequired("key"))
	out := addOutputFlag(command)
	readText := func(path string, limits schemas.Limits) ([]byte, error) {
		data, err := input.View(path, limits)
		if err != nil {
			return nil, err
		}
		return input.Text(data)
	}
	command.RunE = work(func(args []string) error {
		file, err := term.read(readText, *keyPath, schemas.Limits{}, "checking")
		if err != nil {
			return err
		}
		key, err := quiz.ReadKey(file)
		if err != nil {
			return about(*keyPath, err)
		}
		path := inputPath(args)
		answers, err := term.read(readText, path, schemas.Limits{}, "scoring")
		if err != nil {
			return err
		}
		result, err := key.Score(string(answers))
		if err != nil {
			return about(path, err)
		}
		return term.write(*out, []byte(result.Report()))
	})
	return command
}
