package linkclient

import (
	"bytes"
	"context"

	jsonv2 "github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// StoredSet is a set with the size of its JSON.
type StoredSet struct {
	*v1alpha1.ShortLinkSet
	Bytes int
}

// decodeSet takes 0.2 s of CPU time for 100,000 entries, and the Kubernetes client takes 0.7 to 0.9 s.
func decodeSet(item []byte) (StoredSet, error) {
	set := StoredSet{ShortLinkSet: &v1alpha1.ShortLinkSet{}, Bytes: len(item)}
	// Entries are large, so the list is allocated once. Nearly every entry has one URL.
	if count := bytes.Count(item, []byte(`"url":`)); count > 0 {
		set.Spec.Links = make([]v1alpha1.Entry, 0, count)
	}
	return set, jsonv2.Unmarshal(item, set.ShortLinkSet, lenient)
}

// GetSet returns a set. If notOlderThan is a resourceVersion, the API server may answer from its cache, which takes half the time.
func (c *Client) GetSet(ctx context.Context, key client.ObjectKey, notOlderThan string) (StoredSet, error) {
	request := c.requestFor(setKind.resource, key.Namespace).Name(key.Name)
	result := request.SpecificallyVersionedParams(&metav1.GetOptions{ResourceVersion: notOlderThan}, metav1.ParameterCodec, metav1.SchemeGroupVersion).Do(ctx)
	if err := result.Error(); err != nil {
		return StoredSet{}, err
	}
	item, _ := result.Raw()
	return decodeSet(item)
}

// StreamSetMetadata lists the metadata of all sets, and calls visit with each set's as it arrives.
func (c *Client) StreamSetMetadata(ctx context.Context, options metav1.ListOptions, visit func(*metav1.PartialObjectMetadata)) (metav1.ListMeta, error) {
	return stream(ctx, c.requestForMetadata(setKind.resource, metav1.NamespaceAll), setKind.resource, options, func(item []byte) error {
		set := &metav1.PartialObjectMetadata{}
		err := jsonv2.Unmarshal(item, set, lenient)
		if err == nil {
			set.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.KindShortLinkSet))
			visit(set)
		}
		return err
	})
}
