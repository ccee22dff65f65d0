package durable

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"iter"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/internal/link"
)

// RoleLabel marks the ConfigMaps that carry items, with one of the roles.
const RoleLabel = "shortlink.dev/role"

// The roles.
const (
	// RolePage is a part of the manager's memory of who holds a path.
	RolePage = "paths"
	// RoleRelease is an administrator's order to free some retired paths.
	RoleRelease = "release"
)

const (
	itemsKey = "items.gz"
	// maxUnpackedBytes is far above anything that we write.
	maxUnpackedBytes = 8 << 20
	listPage         = 100
)

// newConfigMap packs items, each on a line: its key, a tab and its data.
func newConfigMap(namespace, role string, items []link.Item) *corev1.ConfigMap {
	var packed bytes.Buffer
	lines, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // The level is valid, and a buffer takes every write.
	for _, item := range items {
		_, _ = fmt.Fprintf(lines, "%s\t%s\n", item.Key, item.Data)
	}
	_ = lines.Close()
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Labels: map[string]string{RoleLabel: role}},
		BinaryData: map[string][]byte{itemsKey: packed.Bytes()},
	}
}

// Items unpacks a page or an order.
func Items(configMap *corev1.ConfigMap) ([]link.Item, error) {
	var text []byte
	lines, err := gzip.NewReader(bytes.NewReader(configMap.BinaryData[itemsKey]))
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(lines, maxUnpackedBytes))
	}
	if err != nil {
		return nil, fmt.Errorf("unpacking the ConfigMap %s: %w", client.ObjectKeyFromObject(configMap), err)
	}
	var items []link.Item
	for line := range strings.SplitSeq(string(text), "\n") {
		name, data, _ := strings.Cut(line, "\t")
		if key, isItem := link.ParseKey(name); isItem {
			items = append(items, link.Item{Key: key, Data: data})
		}
	}
	return items, nil
}

// ListPages yields the pages in a namespace, or with "" in all, and then any error.
func ListPages(ctx context.Context, reader client.Reader, namespace string) iter.Seq2[*corev1.ConfigMap, error] {
	return func(yield func(*corev1.ConfigMap, error) bool) {
		for next := ""; ; {
			var list corev1.ConfigMapList
			err := reader.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabels{RoleLabel: RolePage}, client.Limit(listPage), client.Continue(next))
			if err != nil {
				yield(nil, fmt.Errorf("listing the manager's ConfigMaps: %w", err))
				return
			}
			for i := range list.Items {
				if !yield(&list.Items[i], nil) {
					return
				}
			}
			if next = list.Continue; next == "" {
				return
			}
		}
	}
}

// NewReleaseOrder returns the ConfigMap that asks the manager in a namespace to free retired paths. Whoever
// may create it there is an administrator.
func NewReleaseOrder(namespace string, retired []*link.Retired) *corev1.ConfigMap {
	items := make([]link.Item, len(retired))
	for i, path := range retired {
		items[i] = path.Item()
	}
	order := newConfigMap(namespace, RoleRelease, items)
	order.GenerateName = "shortlink-release-"
	return order
}
