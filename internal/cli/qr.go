package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/qr"
)

var qrFormats = map[string]func(qr.Code) ([]byte, error){".png": qr.Code.PNG, ".svg": qr.Code.SVG}

func qrCommand(c *cluster) *cobra.Command {
	command := &cobra.Command{
		Use:               "qr NAME|CODE|SLUG|SHORT-URL",
		Short:             "Draw a link's QR code, or write it to a file",
		Example:           "  kubectl shortlink qr docs\n  kubectl shortlink qr docs --file poster.svg",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: c.completion(&v1alpha1.ShortLinkList{}, nameOf),
	}
	c.addScopeFlags(command)
	file := command.Flags().StringP("file", "f", "", "write this .png or .svg file")
	command.RunE = func(command *cobra.Command, args []string) error {
		encode := qrFormats[strings.ToLower(filepath.Ext(*file))]
		if *file != "" && encode == nil {
			return errors.New("--file must end in .png or .svg")
		}
		address, fragment, hasFragment := strings.Cut(args[0], "#")
		match, err := c.find(command.Context(), address, true)
		if err != nil {
			return err
		}
		if match.Status.ShortURL == "" {
			return fmt.Errorf("%s has no short URL yet: see kubectl describe sl", match.Name)
		}
		shortURL := match.ShortURL()
		if hasFragment {
			shortURL += "#" + fragment
		}
		if match.Query != "" && !match.Spec.ForwardQuery {
			command.PrintErrln("note: the code has the query, but it reaches the target only if the link has forwardQuery")
		}
		code, err := qr.New(shortURL)
		if err != nil {
			return err
		}
		if *file == "" {
			drawQR(code)
		} else if data, err := encode(code); err != nil {
			return err
		} else if err := os.WriteFile(*file, data, 0o644); err != nil {
			return err
		}
		_, err = fmt.Println(shortURL)
		return err
	}
	return command
}

func drawQR(code qr.Code) {
	format := "%s\n"
	if isTerminal(os.Stdout) {
		format = "\x1b[30;107m%s\x1b[0m\n" // Black on white, whatever the theme.
	}
	for _, line := range code.Lines() {
		fmt.Printf(format, line)
	}
}
