package cli

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/internal/cli/check"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/manifest"
	"shortlink.dev/shortlink/internal/schema"
	"shortlink.dev/shortlink/internal/translate"
)

// rehearse prints the manifest, which has a namespace only if one was asked for.
func (o *createOptions) rehearse(ctx context.Context) error {
	if o.dryRun == "server" {
		if err := o.rehearseOnCluster(ctx); err != nil {
			return err
		}
	}
	o.request.Namespace = *o.cluster.flags.Namespace
	l, err := o.request.Object(time.Now())
	if err != nil {
		return err
	}
	object := manifest.Link(l)
	if errs := schema.ShortLink().CheckObject(object); len(errs) > 0 {
		return apierrors.NewInvalid(object.GroupVersionKind().GroupKind(), l.Name, errs[:1])
	}
	if o.chosen() {
		return o.printer.PrintObj(object, os.Stdout)
	}
	return o.objects(os.Stdout, slices.Values([]*unstructured.Unstructured{object}))
}

// rehearseOnCluster asks the API server, and then plays the manager's part, which a dry run never reaches.
func (o *createOptions) rehearseOnCluster(ctx context.Context) error {
	links, scope, err := o.connect()
	if err != nil {
		return err
	}
	o.request.Namespace = scope.Namespace
	if err := links.ChooseDomain(ctx, &o.request); err != nil {
		return err
	}
	cluster, err := readCluster(ctx, links, []string{scope.Namespace})
	if err != nil {
		return err
	}
	problem, err := o.findProblem(ctx, links, cluster)
	if meant := translate.DomainMeant(problem); meant != "" {
		o.request.Spec.DomainRef.Name = meant
		problem, err = o.findProblem(ctx, links, cluster)
	}
	if problem != "" {
		return errors.New(translate.Undone(problem))
	}
	return err
}

func (o *createOptions) findProblem(ctx context.Context, links *linkclient.Client, cluster check.Cluster) (string, error) {
	l, err := o.request.Object(time.Now())
	if err != nil {
		return "", err
	}
	var text bytes.Buffer
	if err := errors.Join(manifest.WriteYAML(&text, manifest.Link(l)), client.IgnoreAlreadyExists(links.Create(ctx, l, client.DryRunAll))); err != nil {
		return "", err
	}
	files, err := check.Load([]string{check.Stdin}, &text, l.Namespace)
	if err != nil {
		return "", err
	}
	for _, finding := range files.Check(check.Options{Cluster: cluster, Now: time.Now()}) {
		if !finding.Note {
			return strings.TrimPrefix(finding.Message, l.Namespace+"/"+l.Name+": "), nil
		}
	}
	return "", nil
}
