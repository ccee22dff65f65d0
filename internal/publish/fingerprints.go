package publish

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

// A new leader must not give out a path before it knows every path that a set's status claims. Reading and applying a million
// entries for that takes over half a minute, and nearly always changes nothing. So the leader saves a fingerprint of each set that
// is Ready: a hash of the set's version, and of the records that it was published as.
//
// If the next leader computes the same fingerprint from the set's metadata and its own ledger, that ledger already has all of the
// set's paths and routes. The set is then postponed: it is read and applied in the background, while edits are published.
//
// A fingerprint is a statement that stays true, so it does not matter when it is saved, or whether it is lost or out of date.

// fingerprint is what is saved for one set.
type fingerprint struct {
	Hash uint64
	// Entries and Bytes are what metrics and the budget for status writes need to know while the set is postponed.
	Entries, Bytes int32
}

// fingerprints are indexed by their hashes.
type fingerprints map[uint64]fingerprint

func (m SetMark) fingerprintHash() uint64 {
	return xxhash.Sum64(fmt.Append(nil, m.uid, "/", m.generation, "/", m.ResourceVersion, "/", m.records))
}

// hasFingerprint reports whether the set's records and its stored status both have every entry.
func (m SetMark) hasFingerprint() bool {
	ready := meta.FindStatusCondition(m.Conditions, v1alpha1.ConditionReady)
	return m.records != 0 && ready != nil && ready.Status == metav1.ConditionTrue && ready.ObservedGeneration == m.generation && m.Served == m.Total
}

func encodeFingerprints(marks map[string][]SetMark) (encoded []byte) {
	for _, inNamespace := range marks {
		for _, mark := range inNamespace {
			if mark.hasFingerprint() {
				saved := fingerprint{Hash: mark.fingerprintHash(), Entries: mark.Total, Bytes: int32(mark.bytes)}
				encoded, _ = binary.Append(encoded, binary.LittleEndian, saved) // It has a fixed size.
			}
		}
	}
	return encoded
}

// decodeFingerprints accepts any bytes, because a garbled fingerprint matches no set.
func decodeFingerprints(encoded []byte) fingerprints {
	list := make([]fingerprint, len(encoded)/binary.Size(fingerprint{}))
	_, _ = binary.Decode(encoded, binary.LittleEndian, list) // There are enough bytes.
	byHash := fingerprints{}
	for _, saved := range list {
		byHash[saved.Hash] = saved
	}
	return byHash
}

// match returns a mark for each set whose fingerprint is among the saved ones, and the names of the other sets.
func (f fingerprints) match(
	sets []metav1.PartialObjectMetadata, records map[ledger.SetKey]link.Digest,
) (unchanged map[link.ID]SetMark, changed []client.ObjectKey) {
	unchanged = map[link.ID]SetMark{}
	for _, set := range sets {
		mark := SetMark{
			ResourceVersion: set.ResourceVersion,
			Conditions:      []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, ObservedGeneration: set.Generation}},
			uid:             set.UID,
			generation:      set.Generation,
			records:         records[ledger.SetKey{Namespace: set.Namespace, Name: set.Name}],
		}
		saved, found := f[mark.fingerprintHash()]
		if !found {
			changed = append(changed, client.ObjectKeyFromObject(&set))
			continue
		}
		mark.Total, mark.Served, mark.bytes = saved.Entries, saved.Entries, int(saved.Bytes)
		unchanged[link.SetID(set.Namespace, set.Name)] = mark
	}
	return unchanged, changed
}

// saveFingerprints saves them if any set has changed. A failure is no reason to stop publishing.
func (s *Syncer) saveFingerprints(ctx context.Context) {
	marks := s.publisher.marks
	if marks.takeUnsaved() && s.store.SaveFingerprints(ctx, encodeFingerprints(marks.all())) != nil {
		redisErrors.Inc()
		marks.noteUnsaved()
	}
}
