// Package plugin is the commands of kubectl shortlink, one in each file.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"golang.org/x/term"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/program"
	"shortlink.dev/shortlink/internal/shorten"
)

// New returns the root command.
func New() *cobra.Command {
	log.SetLogger(logr.Discard())
	c := &cluster{flags: genericclioptions.NewConfigFlags(true)}
	root := &cobra.Command{
		Use: "kubectl-shortlink", Short: "Make, find, move and check short links",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl shortlink"},
		Version:     program.Version(), SilenceUsage: true,
	}
	root.SetErrPrefix("error:")
	c.flags.AddFlags(root.PersistentFlags())
	root.AddCommand(createCommand(c), expandCommand(c), statsCommand(c), qrCommand(c), exportCommand(c), importCommand(c), checkCommand(c))
	c.completeFlags(root)
	return root
}

// cluster is the flags that say where to look. Nothing is read until a command connects.
type cluster struct {
	flags         *genericclioptions.ConfigFlags
	allNamespaces bool
	domain        string
}

func (c *cluster) addScopeFlags(command *cobra.Command) {
	command.Flags().BoolVarP(&c.allNamespaces, "all-namespaces", "A", false, "look in all namespaces")
	command.Flags().StringVar(&c.domain, "domain", "", "look only in this ShortLinkDomain")
}

func (c *cluster) connect() (*shorten.Client, shorten.Scope, error) {
	config, err := c.flags.ToRESTConfig()
	if err != nil {
		return nil, shorten.Scope{}, err
	}
	namespace, chosen, err := c.flags.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return nil, shorten.Scope{}, err
	}
	scope := shorten.Scope{Namespace: namespace, Widen: !chosen, Domain: c.domain}
	if c.allNamespaces {
		scope.Namespace, scope.Widen = "", false
	}
	links, err := shorten.NewClient(config)
	return links, scope, err
}

// find returns the link with a name in the namespace, or else with a code, slug or short URL.
func (c *cluster) find(ctx context.Context, text string, byName bool) (shorten.Match, error) {
	links, scope, err := c.connect()
	if err != nil {
		return shorten.Match{}, err
	}
	if byName && scope.Namespace != "" && scope.Domain == "" && len(validation.IsDNS1123Subdomain(text)) == 0 {
		l := &v1alpha1.ShortLink{}
		if err := links.Get(ctx, client.ObjectKey{Namespace: scope.Namespace, Name: text}, l); !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
			return shorten.Match{ShortLink: l}, err
		}
	}
	match, err := links.Find(ctx, scope, text)
	if errors.Is(err, shorten.ErrNotFound) || errors.Is(err, shorten.ErrAmbiguous) {
		err = fmt.Errorf("%s: %w", text, err)
	}
	return match, err
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
