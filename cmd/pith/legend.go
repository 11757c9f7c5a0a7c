package main

import (
	"github.com/spf13/cobra"

	"github.com/pith/pith/schemas"
)

func init() { register(legendCommand) }

func legendCommand(term *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "legend",
		Short: "Print the text that teaches a model to read projections",
		Long: `Print the whole legend. Put it in a system prompt once, and encode with
--no-legend to save its tokens in every projection.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	out := addOutputFlag(command)
	forConversation := command.Flags().Bool("conversation", false, "add the clauses for 'pith messages --no-legend'")
	command.RunE = work(func([]string) error {
		legend := schemas.Legend() + "\n"
		if *forConversation {
			legend += schemas.ConversationLegend() + "\n"
		}
		return term.write(*out, []byte(legend))
	})
	return command
}
