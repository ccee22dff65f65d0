package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/problem"
	"shortlink.dev/shortlink/internal/publish"
	"shortlink.dev/shortlink/internal/translate"
)

// setReport is a status that may be written once the redirectors serve what it says.
type setReport struct {
	// stored is the set as the API server has it, without its spec.
	stored *v1alpha1.ShortLinkSet
	status v1alpha1.ShortLinkSetStatus
	// version is the publisher's version that the redirectors must serve first. It is zero until that is known.
	version uint64
}

func newSetReport(object *v1alpha1.ShortLinkSet) *setReport {
	return &setReport{stored: &v1alpha1.ShortLinkSet{Status: *object.Status.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
		Namespace:         object.Namespace,
		Name:              object.Name,
		UID:               object.UID,
		ResourceVersion:   object.ResourceVersion,
		Generation:        object.Generation,
		CreationTimestamp: object.CreationTimestamp,
		ManagedFields:     onlyEditTime(object),
	}}}
}

// setReports holds one namespace's reports, by set name.
type setReports map[string]*setReport

func (reports setReports) dueAt(version uint64) {
	for _, report := range reports {
		report.version = cmp.Or(report.version, version)
	}
}

// takeReports removes and returns a namespace's reports. Only one reconcile runs for a namespace at a time, so it owns them until
// keepReports.
func (r *setReconciler) takeReports(namespace string) setReports {
	r.mu.Lock()
	defer r.mu.Unlock()
	reports := setReports{}
	maps.Copy(reports, r.reports[namespace])
	delete(r.reports, namespace)
	return reports
}

func (r *setReconciler) keepReports(namespace string, reports setReports) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(reports) > 0 {
		r.reports[namespace] = reports
	}
}

// report writes the statuses that are due. During an outage, it reports the outage on the sets that have been edited. A failure to
// write one status does not block the others.
func (r *setReconciler) report(ctx context.Context, namespace string, reports setReports) (failures error) {
	byVersion := func(a, b *setReport) int { return cmp.Compare(a.version, b.version) }
	for _, report := range slices.SortedFunc(maps.Values(reports), byVersion) {
		if report.version == 0 {
			continue
		}
		outage := r.publisher.Progress(namespace, report.version)
		if errors.Is(outage, publish.ErrPending) {
			break
		}
		status := report.status
		if outage != nil {
			status = withOutage(report.stored, publish.OutageFor(outage))
		} else {
			r.edits.finish(report.stored, report.stored.Status.ObservedGeneration, len(status.Problems) == 0)
		}
		err := r.write(ctx, report, status)
		if isTooLarge(err) {
			err = r.reportTooLarge(ctx, report, status)
		}
		if outage == nil && err == nil {
			delete(reports, report.stored.Name)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func withOutage(object *v1alpha1.ShortLinkSet, outage *v1alpha1.Problem) v1alpha1.ShortLinkSetStatus {
	status := *object.Status.DeepCopy()
	setOutage(&status.Observed, object.Generation, outage)
	if status.ObservedGeneration != object.Status.ObservedGeneration {
		status.Domain = "" // Otherwise the old entries' states would be read as belonging to the new spec.
	}
	return status
}

// reportOutage reports, on a namespace's sets, an outage that prevents the ledger from loading.
func (r *setReconciler) reportOutage(ctx context.Context, namespace string, outage *v1alpha1.Problem) error {
	listed, err := r.list(ctx, namespace)
	if err != nil {
		return err
	}
	for _, metadata := range listed {
		set, err := r.read(ctx, client.ObjectKeyFromObject(&metadata), metadata.ResourceVersion)
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return fmt.Errorf("reading the set %s: %w", metadata.Name, err)
		}
		if err := r.write(ctx, newSetReport(set.ShortLinkSet), withOutage(set.ShortLinkSet, outage)); err != nil {
			return err
		}
	}
	return nil
}

func (r *setReconciler) write(ctx context.Context, report *setReport, status v1alpha1.ShortLinkSetStatus) error {
	version, err := r.statuses.write(ctx, report.stored, &report.stored.Status, &status)
	if version != "" {
		report.stored.ResourceVersion = version
		report.stored.Status = status
		r.publisher.NoteStatus(report.stored)
	}
	return err
}

// isTooLarge reports whether an object exceeds etcd's size limit. The API server passes on the errors of etcd and of its client
// only as text.
func isTooLarge(err error) bool {
	return apierrors.IsRequestEntityTooLargeError(err) ||
		err != nil && (strings.Contains(err.Error(), "request is too large") || strings.Contains(err.Error(), "message larger than max"))
}

// reportTooLarge writes a minimal status which says that the full status does not fit. If even that is too large, it records an
// Event instead.
func (r *setReconciler) reportTooLarge(ctx context.Context, report *setReport, whole v1alpha1.ShortLinkSetStatus) error {
	found := problem.Outside(v1alpha1.ReasonStatusTooLarge,
		"The set is too large for the cluster to store its status. Its entries are served, but their problems and clicks are not shown. Split it.")
	status := v1alpha1.ShortLinkSetStatus{Total: whole.Total, Served: whole.Served, Observed: *report.stored.Status.Observed.DeepCopy()}
	translate.SetProblem(&status.Observed, report.stored.Generation, found)
	err := r.write(ctx, report, status)
	if isTooLarge(err) {
		r.statuses.events.Eventf(report.stored, nil, corev1.EventTypeWarning, found.Reason, "Publish", "%s", found.Message)
		return nil
	}
	return err
}
