package durable

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	// SecretName is that of the Secret with the State.
	SecretName          = "shortlink-state"
	secretCheckInterval = 2 * time.Second
	secretTimeout       = 5 * time.Second
)

// ErrDeposed ends the process: what it holds in memory is no longer the truth.
var ErrDeposed = errors.New("another manager has taken a later epoch")

// LeaderState is what a leader needs to know about earlier leaders.
type LeaderState struct {
	Owner string
	// Key is the secret of the permutation.
	Key   string
	Epoch uint64
	// Ceilings bound the sequence numbers that each domain has used.
	Ceilings map[string]uint64
	// Origin is the Secret's UID.
	Origin string
}

// Secret keeps the State in a Kubernetes Secret. Once it has taken an epoch, its own copy is the truth,
// and it undoes a deletion or a rollback of the Secret.
type Secret struct {
	api     API
	name    types.NamespacedName
	ownerID string
	clock   clock.PassiveClock

	// updating is held across API calls; mu only to read or replace held.
	updating sync.Mutex
	// attempted is the highest epoch sent, whether or not the reply came.
	attempted uint64
	mu        sync.Mutex
	held      LeaderState
}

// +kubebuilder:rbac:groups="",namespace=shortlink-system,resources=secrets,verbs=create
// +kubebuilder:rbac:groups="",namespace=shortlink-system,resources=secrets,resourceNames=shortlink-state,verbs=get;update
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get

// NewSecret calls no server. The owner id is empty to keep the stored one, or derive one from the cluster.
func NewSecret(api API, ownerID string, clock clock.PassiveClock) *Secret {
	return &Secret{api: api, name: types.NamespacedName{Namespace: api.Namespace, Name: SecretName}, ownerID: ownerID, clock: clock}
}

// Start watches over the Secret until the manager stops or is deposed.
func (s *Secret) Start(ctx context.Context) error {
	err := wait.PollUntilContextCancel(ctx, secretCheckInterval, false, func(ctx context.Context) (bool, error) {
		if s.State().Epoch == 0 {
			return false, nil
		}
		err := s.check(ctx)
		if errors.Is(err, ErrDeposed) {
			return false, err
		}
		if err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "cannot check the manager's Secret")
		}
		return false, nil
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// State returns what was last saved. The caller must not change its Ceilings.
func (s *Secret) State() LeaderState {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held
}

// Epoch returns the last one that this process took, or zero.
func (s *Secret) Epoch() uint64 { return s.State().Epoch }

// RaiseCeiling records that a domain may use its sequence up to a number.
func (s *Secret) RaiseCeiling(ctx context.Context, domain string, ceiling uint64) error {
	return s.update(ctx, func(next *LeaderState) { next.Ceilings[domain] = ceiling })
}

// check repairs the Secret. It fails with ErrDeposed if another manager has taken over.
func (s *Secret) check(ctx context.Context) error { return s.update(ctx, func(*LeaderState) {}) }

// Owner returns this installation's id. It fails with ErrDeposed if another manager has taken over.
func (s *Secret) Owner(ctx context.Context) (string, error) {
	err := s.check(ctx)
	return s.State().Owner, err
}

// TakeEpoch takes an epoch above the Secret's and the given one. Time is a floor too, in case both were lost.
func (s *Secret) TakeEpoch(ctx context.Context, above uint64, newKey bool) (uint64, error) {
	err := s.update(ctx, func(next *LeaderState) {
		next.Epoch = max(next.Epoch+1, above+1, s.attempted+1, uint64(s.clock.Now().UnixMilli()))
		s.attempted = next.Epoch
		if newKey {
			next.Key = rand.Text()
		}
	})
	return s.State().Epoch, err
}

// update changes the Secret by compare-and-swap, and writes only if something differs.
func (s *Secret) update(ctx context.Context, change func(*LeaderState)) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	ctx, cancel := context.WithTimeout(ctx, secretTimeout)
	defer cancel()
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.name.Namespace, Name: s.name.Name}}
		if err := s.api.Reader.Get(ctx, s.name, secret); client.IgnoreNotFound(err) != nil {
			return err
		}
		// A leader that has an epoch is stopped by the later one that a restore writes.
		if s.Epoch() == 0 && secret.Annotations[RestoringAnnotation] != "" {
			return ErrRestoring
		}
		next, err := s.merge(ctx, decodeState(secret))
		if err != nil {
			return err
		}
		change(&next)
		if err := s.save(ctx, secret, next.encode()); err != nil {
			return err
		}
		next.Origin = string(secret.UID)
		if s.attempted == 0 {
			next.Epoch = 0 // It is an earlier leader's.
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.held = next
		return nil
	})
	if err != nil {
		return fmt.Errorf("the Secret %s: %w", s.name, err)
	}
	return nil
}

// merge returns what the Secret should hold, given what it does.
func (s *Secret) merge(ctx context.Context, stored LeaderState) (LeaderState, error) {
	if held := s.State(); held.Epoch != 0 {
		if stored.Epoch > s.attempted {
			return stored, ErrDeposed
		}
		held.Epoch = max(held.Epoch, stored.Epoch)
		held.Ceilings = maps.Clone(held.Ceilings)
		return held, nil
	}
	if stored.Key == "" {
		stored.Key = rand.Text()
	}
	if s.ownerID != "" {
		stored.Owner = s.ownerID
	}
	if stored.Owner == "" {
		// Derived, not random, so that losing the Secret does not lock a cluster out of its own Redis.
		var cluster corev1.Namespace
		if err := s.api.Reader.Get(ctx, types.NamespacedName{Name: metav1.NamespaceSystem}, &cluster); err != nil {
			return stored, err
		}
		digest := sha256.Sum256([]byte(string(cluster.UID) + "/" + s.name.Namespace))
		stored.Owner = fmt.Sprintf("cluster-%x", digest[:8])
	}
	return stored, nil
}

func (s *Secret) save(ctx context.Context, secret *corev1.Secret, data map[string][]byte) error {
	if reflect.DeepEqual(secret.Data, data) {
		return nil
	}
	secret.Data = data
	if secret.UID == "" {
		return s.api.Writer.Create(ctx, secret)
	}
	return s.api.Writer.Update(ctx, secret)
}

func (d LeaderState) encode() map[string][]byte {
	ceilings, _ := json.Marshal(d.Ceilings) // A map of numbers always encodes.
	return map[string][]byte{
		"owner": []byte(d.Owner), "key": []byte(d.Key), "epoch": strconv.AppendUint(nil, d.Epoch, 10), "ceilings": ceilings,
	}
}

// decodeState treats a garbled value like a lost one, which the design already survives.
func decodeState(secret *corev1.Secret) LeaderState {
	d := LeaderState{Owner: string(secret.Data["owner"]), Key: string(secret.Data["key"])}
	d.Epoch, _ = strconv.ParseUint(string(secret.Data["epoch"]), 10, 64)
	if json.Unmarshal(secret.Data["ceilings"], &d.Ceilings) != nil || d.Ceilings == nil {
		d.Ceilings = map[string]uint64{}
	}
	return d
}
