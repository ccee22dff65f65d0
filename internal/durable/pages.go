package durable

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shortlink.dev/shortlink/internal/link"
)

const (
	// pageBytes is when a page is full, before packing. etcd keeps each version of a page for some minutes, so
	// it is far below a ConfigMap's limit.
	pageBytes = 64 << 10
	// usualItemsPerPage is about how many entries of sets fill a page.
	usualItemsPerPage = 400
	// positionAnnotation is a position up to which all pages had every change, once this page was written.
	positionAnnotation = "shortlink.dev/position"
	// writeAnnotation numbers the writes, to order pages with the same position. A page without it counts as zero.
	writeAnnotation = "shortlink.dev/write"
	pageTimeout     = 5 * time.Second
)

// Pages keeps items in ConfigMaps, several hundred to each. Once loaded, its own copy is the truth, and it
// undoes changes that others make. It is not safe for concurrent use.
type Pages struct {
	api API
	// fence fails if another manager has taken over.
	fence func(context.Context) error

	pages  map[string]*page
	places map[keyHash]itemPlace
	// open takes new items. It may be nil.
	open *page
	// position is the latest up to which every change has been put, and flushed the latest up to which the
	// ConfigMaps have every change too.
	position, flushed link.Position
	lastWrite         uint64
}

// +kubebuilder:rbac:groups="",namespace=shortlink-system,resources=configmaps,verbs=get;list;watch;create;update;delete

// NewPages calls no server.
func NewPages(api API, secret *Secret) *Pages {
	return &Pages{api: api, fence: secret.check}
}

// Load reads every page, and returns the position up to which they have every change.
func (p *Pages) Load(ctx context.Context) (link.Position, error) {
	var stored []*corev1.ConfigMap
	for configMap, err := range ListPages(ctx, p.api.Reader, p.api.Namespace) {
		if err != nil {
			return link.Position{}, err
		}
		stored = append(stored, configMap)
	}
	// A crash can leave an item on two pages. The one that was written last counts.
	slices.SortFunc(stored, func(a, b *corev1.ConfigMap) int {
		first := positionOf(a)
		second := positionOf(b)
		return cmp.Or(cmp.Compare(second.Epoch, first.Epoch), cmp.Compare(second.Revision, first.Revision), cmp.Compare(writeOf(b), writeOf(a)))
	})
	p.pages = map[string]*page{}
	p.places = make(map[keyHash]itemPlace, len(stored)*usualItemsPerPage)
	p.open = nil
	p.position = link.Position{}
	for _, configMap := range stored {
		p.adopt(ctx, configMap)
	}
	if len(stored) > 0 {
		p.position = positionOf(stored[0])
	}
	p.flushed = p.position
	return p.position, nil
}

func positionOf(configMap *corev1.ConfigMap) link.Position {
	return link.ParsePosition(configMap.Annotations[positionAnnotation])
}

func writeOf(configMap *corev1.ConfigMap) uint64 {
	number, _ := strconv.ParseUint(configMap.Annotations[writeAnnotation], 10, 64)
	return number
}

// adopt takes over a ConfigMap, and returns those of its items that no other page has.
func (p *Pages) adopt(ctx context.Context, configMap *corev1.ConfigMap) (adopted []link.Item) {
	items, err := Items(configMap)
	if err != nil {
		log.FromContext(ctx).Error(err, "a page is damaged; writing it again from Redis and the links' statuses")
	}
	into := &page{
		name:            configMap.Name,
		resourceVersion: configMap.ResourceVersion,
		packed:          configMap.BinaryData[itemsKey],
		dirty:           err != nil,
	}
	p.pages[into.name] = into
	p.lastWrite = max(p.lastWrite, writeOf(configMap))
	adopted = items[:0]
	for _, item := range items {
		key := hashOf(item.Key)
		if _, elsewhere := p.places[key]; elsewhere {
			into.dirty = true
			continue
		}
		into.bytes += len(item.Name) + len(item.Data)
		into.count++
		p.places[key] = itemPlace{into, item.Digest()}
		adopted = append(adopted, item)
	}
	if into.dirty {
		into.packed = pack(adopted)
	}
	return adopted
}

// Len counts the items.
func (p *Pages) Len() int { return len(p.places) }

// Has reports whether an item is stored with the given data.
func (p *Pages) Has(key link.Key, data link.Digest) bool {
	at := p.places[hashOf(key)]
	return at.page != nil && at.data == data
}

// All yields every item.
func (p *Pages) All() iter.Seq[link.Item] { return itemsOf(slices.Collect(maps.Values(p.pages))) }

// Beyond returns the items that are not among the known ones, together with the other items on their pages. It returns nil if
// there is no such item. The other pages are not unpacked.
func (p *Pages) Beyond(known iter.Seq2[link.Key, link.Digest]) iter.Seq[link.Item] {
	matches := map[*page]int{}
	for key, data := range known {
		if at := p.places[hashOf(key)]; at.data == data {
			matches[at.page]++
		}
	}
	differing := slices.DeleteFunc(slices.Collect(maps.Values(p.pages)), func(each *page) bool { return matches[each] == each.count })
	if len(differing) == 0 {
		return nil
	}
	return itemsOf(differing)
}

func itemsOf(pages []*page) iter.Seq[link.Item] {
	return func(yield func(link.Item) bool) {
		for _, each := range pages {
			for _, item := range each.items() {
				if !yield(item) {
					return
				}
			}
		}
	}
}

// Put changes an item, or with no data removes it. Flush writes it.
func (p *Pages) Put(item link.Item) {
	key := hashOf(item.Key)
	data := item.Digest()
	at := p.places[key]
	if at.page != nil {
		if at.data == data {
			return
		}
		at.page.remove(item.Key)
		delete(p.places, key)
	}
	if item.Data == "" {
		return
	}
	if at.page == nil || at.page.bytes > 2*pageBytes {
		at.page = p.pageWithRoom()
		at.page.dirty, at.page.grown = true, true
	}
	at.page.add(item)
	p.places[key] = itemPlace{at.page, data}
}

func (p *Pages) pageWithRoom() *page {
	if p.open != nil && p.open.bytes < pageBytes {
		return p.open
	}
	for _, p.open = range p.pages {
		if p.open.bytes < pageBytes/2 {
			return p.open
		}
	}
	// The name is random, so that pages which are restored from a backup never meet ours.
	p.open = &page{name: "shortlink-paths-" + strings.ToLower(rand.Text()[:10])}
	p.pages[p.open.name] = p.open
	return p.open
}

// Advance notes that every change up to a position has been put.
func (p *Pages) Advance(position link.Position) {
	if position.After(p.position) {
		p.position = position
	}
}

// Flush writes the pages that have changed. What it cannot write stays for the next call.
//
// Only the last write carries the new position. If an earlier one did, a crash would leave stale pages that Load
// reports as up to date, and they would be trusted over Redis.
func (p *Pages) Flush(ctx context.Context) error {
	due := p.writeOrder()
	for i, changed := range due {
		position := p.flushed
		if i == len(due)-1 {
			position = p.position
		}
		if err := p.write(ctx, changed, position); err != nil {
			return fmt.Errorf("writing the ConfigMap %s/%s: %w", p.api.Namespace, changed.name, err)
		}
		changed.dirty, changed.grown = false, false
	}
	p.flushed = p.position
	return nil
}

// writeOrder returns the pages for Flush to write. Additions go first: a path that is retired must not be missing
// from both of its pages after a crash.
func (p *Pages) writeOrder() []*page {
	var grown, emptied, others []*page
	var survivor *page
	for _, each := range p.pages {
		if each.bytes > 0 {
			survivor = each
		}
		switch {
		case !each.dirty:
		case each.bytes == 0:
			emptied = append(emptied, each)
		case each.grown:
			grown = append(grown, each)
		default:
			others = append(others, each)
		}
	}
	if len(emptied) > 0 && len(others) == 0 && survivor != nil {
		survivor.dirty = true // An empty page is deleted, so another must carry the position.
		others = append(others, survivor)
	}
	return slices.Concat(grown, emptied, others)
}

func (p *Pages) write(ctx context.Context, changed *page, position link.Position) error {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	err := p.send(ctx, changed, position)
	if !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) && !apierrors.IsNotFound(err) {
		return err
	}
	// Someone else has changed it, or our own last reply was lost.
	if err := p.fence(ctx); err != nil {
		return err
	}
	var present corev1.ConfigMap
	if err := p.api.Reader.Get(ctx, client.ObjectKey{Namespace: p.api.Namespace, Name: changed.name}, &present); client.IgnoreNotFound(err) != nil {
		return err
	}
	changed.resourceVersion = present.ResourceVersion
	return p.send(ctx, changed, position)
}

// send makes one call, which fails unless the ConfigMap is as it was last seen.
func (p *Pages) send(ctx context.Context, changed *page, position link.Position) error {
	changed.pack()
	configMap := newConfigMap(p.api.Namespace, RolePage, changed.packed)
	configMap.Name = changed.name
	configMap.ResourceVersion = changed.resourceVersion
	p.lastWrite++
	configMap.Annotations = map[string]string{positionAnnotation: position.String(), writeAnnotation: strconv.FormatUint(p.lastWrite, 10)}

	var err error
	switch {
	case changed.bytes == 0:
		return p.discard(ctx, configMap)
	case changed.resourceVersion == "":
		err = p.api.Writer.Create(ctx, configMap)
	default:
		err = p.api.Writer.Update(ctx, configMap)
	}
	if err == nil {
		changed.resourceVersion = configMap.ResourceVersion
	}
	return err
}

func (p *Pages) discard(ctx context.Context, empty *corev1.ConfigMap) error {
	if empty.ResourceVersion != "" {
		if err := p.api.Writer.Delete(ctx, empty, client.Preconditions{ResourceVersion: &empty.ResourceVersion}); err != nil {
			return err
		}
	}
	delete(p.pages, empty.Name)
	p.open = nil
	return nil
}

// Audit marks for Flush the pages that someone has changed or deleted. It takes over those that are new, as
// after a restore from a backup, and returns the items that they add.
func (p *Pages) Audit(ctx context.Context) ([]link.Item, error) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("ConfigMapList"))
	if err := p.api.Reader.List(ctx, &list, client.InNamespace(p.api.Namespace), client.MatchingLabels{RoleLabel: RolePage}); err != nil {
		return nil, fmt.Errorf("listing the manager's ConfigMaps: %w", err)
	}
	versions := map[string]string{}
	for _, listed := range list.Items {
		versions[listed.Name] = listed.ResourceVersion
	}
	for name, known := range p.pages {
		known.dirty = known.dirty || versions[name] != known.resourceVersion
		delete(versions, name)
	}
	var adopted []link.Item
	for name := range versions {
		// A successor's pages look just the same.
		if err := p.fence(ctx); err != nil {
			return adopted, err
		}
		var configMap corev1.ConfigMap
		if err := p.api.Reader.Get(ctx, client.ObjectKey{Namespace: p.api.Namespace, Name: name}, &configMap); err != nil {
			return adopted, fmt.Errorf("reading the ConfigMap %s: %w", name, err)
		}
		adopted = append(adopted, p.adopt(ctx, &configMap)...)
	}
	return adopted, nil
}
