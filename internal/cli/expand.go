package cli

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
)

func expandCommand(c *cluster) *cobra.Command {
	command := &cobra.Command{
		Use:               "expand CODE|SLUG|SHORT-URL",
		Short:             "Print where a link leads, without visiting it",
		Example:           "  kubectl shortlink expand 3xK9fQa\n  kubectl shortlink expand https://s.example.com/docs -o name",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: c.completion(&v1alpha1.ShortLinkList{}, pathsOf),
	}
	c.addScopeFlags(command)
	o := addOutput(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		match, err := c.find(command.Context(), args[0], false)
		if err != nil {
			return err
		}
		if o.chosen() {
			return o.match(os.Stdout, match)
		}
		if ready := linkclient.Ready(match.ShortLink); ready.Reason != v1alpha1.ReasonPublished {
			command.PrintErrln("note:", cmp.Or(ready.Message, "The link's last edit is not published yet."))
		}
		_, err = fmt.Println(match.Destination(time.Now()))
		return err
	}
	return command
}
