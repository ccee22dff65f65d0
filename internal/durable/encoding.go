package durable

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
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

func newConfigMap(namespace, role string, packed []byte) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Labels: map[string]string{RoleLabel: role}},
		BinaryData: map[string][]byte{itemsKey: bytes.Clone(packed)}, // A client decodes the reply into it.
	}
}

// packers are over a megabyte each.
var packers = sync.Pool{New: func() any {
	packer, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return packer
}}

// pack puts each item on a line: its key, a tab and its data.
func pack(items []link.Item) []byte {
	var packed bytes.Buffer
	lines := packers.Get().(*gzip.Writer)
	defer packers.Put(lines)
	lines.Reset(&packed)
	var line []byte
	for _, item := range items {
		line = append(append(append(line[:0], item.Kind...), item.Name...), '\t')
		line = append(append(line, item.Data...), '\n')
		_, _ = lines.Write(line) // A buffer takes every write.
	}
	_ = lines.Close()
	return bytes.Clone(packed.Bytes())
}

// Items unpacks a page or an order.
func Items(configMap *corev1.ConfigMap) ([]link.Item, error) {
	items, err := unpack(configMap.BinaryData[itemsKey])
	if err != nil {
		return nil, fmt.Errorf("unpacking the ConfigMap %s: %w", client.ObjectKeyFromObject(configMap), err)
	}
	return items, nil
}

// unpacker has the buffers for unpacking a page, which are larger than the page itself.
type unpacker struct {
	lines gzip.Reader
	text  bytes.Buffer
}

var unpackers = sync.Pool{New: func() any { return new(unpacker) }}

func unpack(packed []byte) ([]link.Item, error) {
	u := unpackers.Get().(*unpacker)
	defer unpackers.Put(u)
	u.text.Reset()
	err := u.lines.Reset(bytes.NewReader(packed))
	if err == nil {
		_, err = u.text.ReadFrom(io.LimitReader(&u.lines, maxUnpackedBytes))
	}
	if err != nil {
		return nil, err
	}
	text := u.text.String()
	items := make([]link.Item, 0, strings.Count(text, "\n"))
	for line := range strings.SplitSeq(text, "\n") {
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
			err := reader.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabels{RoleLabel: RolePage},
				client.Limit(listPage), client.Continue(next))
			if err != nil {
				yield(nil, fmt.Errorf("listing the manager's ConfigMaps: %w", err))
				return
			}
			for i := range list.Items {
				if !yield(&list.Items[i], nil) {
					return
				}
			}
			next = list.Continue
			if next == "" {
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
	order := newConfigMap(namespace, RoleRelease, pack(items))
	order.GenerateName = "shortlink-release-"
	return order
}
