package linkclient

import (
	"context"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// StreamLinks lists the links in a namespace, or in all namespaces if it is "", and calls visit with the JSON of each link as
// it arrives. The bytes are valid only during that call. An ordinary list would hold the whole response and all its decoded
// objects in memory at once.
func (c *Client) StreamLinks(
	ctx context.Context, namespace string, options metav1.ListOptions, visit func(item []byte) error,
) (metav1.ListMeta, error) {
	return c.Stream(ctx, linkKind.resource, namespace, options, visit)
}

// GetJSON returns an object of any resource, including those that the client has no type for.
func (c *Client) GetJSON(ctx context.Context, resource schema.GroupVersionResource, namespace, name string) ([]byte, error) {
	result := c.requestFor(resource, namespace).Name(name).Do(ctx)
	object, _ := result.Raw()
	return object, result.Error() // Unlike Raw's error, this one has the server's message.
}

func (c *Client) requestFor(resource schema.GroupVersionResource, namespace string) *rest.Request {
	root := "/apis"
	if resource.Group == "" {
		root = "/api"
	}
	return c.raw.Get().AbsPath(root, resource.Group, resource.Version).Resource(resource.Resource).NamespaceIfScoped(namespace, namespace != "")
}

func (c *Client) requestForMetadata(resource schema.GroupVersionResource, namespace string) *rest.Request {
	return c.requestFor(resource, namespace).SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1")
}

// Stream is StreamLinks for any resource.
func (c *Client) Stream(
	ctx context.Context, resource schema.GroupVersionResource, namespace string, options metav1.ListOptions, visit func(item []byte) error,
) (metav1.ListMeta, error) {
	return stream(ctx, c.requestFor(resource, namespace), resource, options, visit)
}

func stream(
	ctx context.Context, request *rest.Request, resource schema.GroupVersionResource, options metav1.ListOptions, visit func(item []byte) error,
) (metav1.ListMeta, error) {
	body, err := request.SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).Stream(ctx)
	if err != nil {
		return metav1.ListMeta{}, err
	}
	defer func() { _ = body.Close() }()
	list := struct {
		Metadata metav1.ListMeta `json:"metadata"`
		Items    streamedItems   `json:"items"`
	}{Items: streamedItems{visit}}
	if err := jsonv2.UnmarshalRead(body, &list, jsontext.AllowDuplicateNames(true)); err != nil {
		return metav1.ListMeta{}, fmt.Errorf("reading the %s: %w", resource.Resource, err)
	}
	return list.Metadata, nil
}

type streamedItems struct{ visit func(item []byte) error }

// UnmarshalJSONFrom implements jsonv2.UnmarshalerFrom.
func (s *streamedItems) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	// An empty list of metadata has null in place of an array.
	if start, err := decoder.ReadToken(); err != nil || start.Kind() == 'n' {
		return err
	}
	for decoder.PeekKind() != ']' {
		item, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if err := s.visit(item); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// DecodeLink decodes an item from StreamLinks, in about half the time that encoding/json takes.
func DecodeLink(item []byte) (*v1alpha1.ShortLink, error) {
	l := &v1alpha1.ShortLink{}
	return l, jsonv2.Unmarshal(item, l, lenient)
}

// lenient skips two checks that the API server has already made.
var lenient = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
