package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/linkclient"
)

const (
	fieldManager = "shortlink-restore"
	// workers is how many objects are written, and held in memory, at once.
	workers = 16
)

// Options configures a restore.
type Options struct {
	// ManagerNamespace is where the new manager runs. By default it is the one in the backup.
	ManagerNamespace string
	// SkipRejected finishes the restore even if the cluster rejects some objects.
	SkipRejected bool
	Observer     Observer
}

// RestoreReport says what a restore has done.
type RestoreReport struct {
	ManagerNamespace string
	// AlreadyRestored is true if an earlier run had finished, so that this one has written nothing.
	AlreadyRestored bool
	// Restored objects were created or completed, Kept ones were left as the cluster had them, and Rejected ones are not restored.
	Restored, Kept, Rejected int
}

type restorer struct {
	api       *linkclient.Client
	file      *File
	namespace string

	// mu guards the result, and the calls to the observer.
	mu       sync.Mutex
	observer Observer
	result   RestoreReport
}

// Restore writes a backup into a cluster. It never replaces a spec or a published status, so it can be interrupted and run again.
// From its first object until it succeeds, no manager publishes anything.
func Restore(ctx context.Context, api *linkclient.Client, file *File, options Options) (RestoreReport, error) {
	if _, err := presentVersion(ctx, api); err != nil {
		return RestoreReport{}, err
	}
	namespace, err := chooseNamespace(ctx, api, file, options.ManagerNamespace)
	if err != nil {
		return RestoreReport{}, err
	}
	secret, err := durable.ReadSecret(ctx, managerAPI(api, namespace))
	if err != nil {
		return RestoreReport{}, err
	}
	if secret.Restored() == file.ID {
		return RestoreReport{ManagerNamespace: namespace, AlreadyRestored: true}, nil
	}
	r := &restorer{api: api.Signed(fieldManager), file: file, namespace: namespace, observer: options.Observer, result: RestoreReport{ManagerNamespace: namespace}}
	if secret.Restoring() != file.ID {
		if err := r.begin(ctx, secret); err != nil {
			return RestoreReport{}, err
		}
	}
	if err := r.restoreAll(ctx); err != nil {
		return r.result, fmt.Errorf("%w\nThe restore has not finished, and no manager will publish until it has. Run it again", err)
	}
	if r.result.Rejected > 0 && !options.SkipRejected {
		return r.result, fmt.Errorf("%d of %d objects could not be restored, so no manager will publish yet: fix the causes above and run "+
			"the restore again, or finish without those objects with --skip-rejected", r.result.Rejected, file.Counts.Total())
	}
	return r.result, secret.FinishRestore(ctx)
}

func (r *restorer) begin(ctx context.Context, secret *durable.StoredSecret) error {
	if err := r.checkTarget(ctx, secret); err != nil {
		return err
	}
	if err := r.ensureManagerNamespace(ctx); err != nil {
		return err
	}
	return secret.BeginRestore(ctx, r.file.ID, r.file.state)
}

func (r *restorer) restoreAll(ctx context.Context) error {
	if err := r.restoreKinds(ctx, kindNamespace); err != nil {
		return err
	}
	return r.restoreKinds(ctx, kindConfigMap, kindDomain, kindLink, kindSet)
}

func (r *restorer) restoreKinds(ctx context.Context, kinds ...kind) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	err := r.file.each(func(k kind, saved []byte) error {
		group.Go(func() error { return r.restoreOne(ctx, k, saved) })
		return ctx.Err()
	}, kinds...)
	return cmp.Or(group.Wait(), err)
}

func (r *restorer) restoreOne(ctx context.Context, k kind, saved []byte) error {
	metadata, err := metadataOf(saved)
	if err != nil {
		return fmt.Errorf("decoding a %s: %w", k, err)
	}
	name := fmt.Sprintf("%s %s", k, path.Join(metadata.Namespace, metadata.Name))
	var changed bool
	switch k {
	case kindNamespace:
		changed, err = r.restoreNamespace(ctx, metadata)
	case kindConfigMap:
		changed, err = r.restoreConfigMap(ctx, saved)
	default:
		changed, err = r.restoreObject(ctx, saved)
	}
	// The manager's ConfigMaps hold the retired paths, so they can never be skipped.
	if err != nil && (k == kindConfigMap || !isRejection(err)) {
		return fmt.Errorf("restoring the %s: %w", name, err)
	}
	r.count(name, changed, err)
	return nil
}

func (r *restorer) count(name string, changed bool, rejection error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case rejection != nil:
		r.result.Rejected++
		r.observer.warnf("The %s is not restored: %v", name, rejection)
	case changed:
		r.result.Restored++
	default:
		r.result.Kept++
	}
	r.observer.Progress(r.result.Restored+r.result.Kept+r.result.Rejected, r.file.Counts.Total())
}

func (r *restorer) warnf(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.observer.warnf(format, args...)
}

// isRejection reports whether an error concerns one object, as those of validation, quotas and admission do. One team's
// object must not keep the others' from being restored. The API server passes on etcd's size limit only as text.
func isRejection(err error) bool {
	return errors.Is(err, errOtherCode) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) ||
		apierrors.IsNotFound(err) || apierrors.IsRequestEntityTooLargeError(err) ||
		strings.Contains(err.Error(), "request is too large") || strings.Contains(err.Error(), "message larger than max")
}
