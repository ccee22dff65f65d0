package controllers

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shortlink.dev/shortlink/internal/link"
)

const (
	orphansName      = "shortlink-orphans"
	retireAnnotation = "shortlink.dev/retire"
	orphansInterval  = 2 * time.Second
	// maxOrphansBytes is under a ConfigMap's limit of 1 MiB.
	maxOrphansBytes = 900 << 10
)

// orphanage lists, in a ConfigMap, the links that an earlier cluster published and this one has no
// object for. They may yet be applied, so they are retired only when an annotation on it says so.
type orphanage struct {
	reader    client.Reader
	writer    client.Writer
	name      types.NamespacedName
	publisher *publisher
	clock     clock.PassiveClock
}

// +kubebuilder:rbac:groups="",namespace=shortlink-system,resources=configmaps,verbs=create
// +kubebuilder:rbac:groups="",namespace=shortlink-system,resources=configmaps,resourceNames=shortlink-orphans,verbs=get;update;delete

// Start keeps the list until it is empty: orphans only come with a leader's first repair.
func (o *orphanage) Start(ctx context.Context) error {
	_ = wait.PollUntilContextCancel(ctx, orphansInterval, true, func(ctx context.Context) (bool, error) {
		done, err := o.sync(ctx)
		if err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "cannot keep the list of orphaned links", "configMap", o.name.String())
		}
		return done && err == nil, nil
	})
	return nil
}

func (o *orphanage) sync(ctx context.Context) (done bool, err error) {
	lines, loaded := o.list()
	if !loaded {
		return false, nil
	}
	report := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: o.name.Namespace, Name: o.name.Name}}
	if err := o.reader.Get(ctx, o.name, report); client.IgnoreNotFound(err) != nil {
		return false, err
	}
	data := orphansData(lines)
	order, ordered := report.Annotations[retireAnnotation]
	switch {
	case len(lines) == 0 && report.UID == "":
		return true, nil
	case len(lines) == 0:
		return true, client.IgnoreNotFound(o.writer.Delete(ctx, report))
	case report.UID == "":
		log.FromContext(ctx).Info("serving links that have no object in this cluster", "count", len(lines), "configMap", o.name.String())
		report.Data = data
		return false, o.writer.Create(ctx, report)
	case !ordered && maps.Equal(report.Data, data):
		return false, nil
	}
	// The order is taken off first, so that it can never be carried out on a later set of orphans.
	delete(report.Annotations, retireAnnotation)
	report.Data = data
	if err := o.writer.Update(ctx, report); err != nil {
		return false, err
	}
	o.retire(ctx, order)
	return false, nil
}

// list returns a line for each orphan.
func (o *orphanage) list() (lines []string, loaded bool) {
	o.publisher.change(func(st *state) {
		loaded = true
		for _, id := range st.book.Orphans() {
			record, shortURL := st.book.Record(id), ""
			if domain := st.book.Domain(record.Domain); domain != nil && record.Code != "" {
				shortURL = domain.ShortURL(record.Code)
			}
			lines = append(lines, strings.Join(append([]string{string(id), shortURL}, record.Slugs...), " ")+"\n")
		}
	})
	return lines, loaded
}

func orphansData(lines []string) map[string]string {
	var text strings.Builder
	for i, line := range lines {
		if text.Len()+len(line) > maxOrphansBytes {
			fmt.Fprintf(&text, "and %d more\n", len(lines)-i)
			break
		}
		text.WriteString(line)
	}
	return map[string]string{"count": strconv.Itoa(len(lines)), "links": text.String()}
}

// retire carries out an order: "all", or a list of namespace/name.
func (o *orphanage) retire(ctx context.Context, order string) {
	names := strings.Fields(strings.ReplaceAll(order, ",", " "))
	o.publisher.change(func(st *state) {
		var ids []link.ID
		for _, name := range names {
			ids = append(ids, link.ID(name))
		}
		if slices.Equal(names, []string{"all"}) {
			ids = st.book.Orphans()
		}
		for _, id := range ids {
			if !st.book.Orphaned(id) {
				log.FromContext(ctx).Info("not retiring a link that is no orphan", "link", id)
				continue
			}
			log.FromContext(ctx).Info("retiring an orphaned link", "link", id)
			st.book.Retire(id, o.clock.Now())
		}
	})
}
