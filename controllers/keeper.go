package controllers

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
	stateSecretName     = "shortlink-state"
	secretCheckInterval = 2 * time.Second
	secretTimeout       = 5 * time.Second
)

// errDeposed ends the process: what it holds in memory is no longer the truth.
var errDeposed = errors.New("another manager has taken a later epoch")

// durable is what must outlive both Redis and the manager.
type durable struct {
	owner string
	// key is the secret of the permutation.
	key   string
	epoch uint64
	// ceilings bound the sequence numbers that each domain has used.
	ceilings map[string]uint64
	// origin is the Secret's UID.
	origin string
}

// keeper keeps the durable state in a Secret. Once it has taken an epoch, its own copy is the truth,
// and it undoes a deletion or a rollback of the Secret.
type keeper struct {
	reader  client.Reader
	writer  client.Writer
	name    types.NamespacedName
	ownerID string
	clock   clock.PassiveClock

	// updating is held across API calls; mu only to read or replace held.
	updating sync.Mutex
	// attempted is the highest epoch sent, whether or not the reply came.
	attempted uint64
	mu        sync.Mutex
	held      durable
}

// +kubebuilder:rbac:groups="",namespace=shortlink-system,resources=secrets,verbs=create
// +kubebuilder:rbac:groups="",namespace=shortlink-system,resources=secrets,resourceNames=shortlink-state,verbs=get;update
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get

// Start watches over the Secret until the manager stops or is deposed.
func (k *keeper) Start(ctx context.Context) error {
	err := wait.PollUntilContextCancel(ctx, secretCheckInterval, false, func(ctx context.Context) (bool, error) {
		if k.state().epoch == 0 {
			return false, nil
		}
		err := k.update(ctx, func(*durable) {})
		if errors.Is(err, errDeposed) {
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

func (k *keeper) state() durable {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.held
}

// owner returns this installation's id. It fails with errDeposed if another manager has taken over.
func (k *keeper) owner(ctx context.Context) (string, error) {
	err := k.update(ctx, func(*durable) {})
	return k.state().owner, err
}

// takeEpoch takes an epoch above the Secret's and the given one. Time is a floor too, in case both were lost.
func (k *keeper) takeEpoch(ctx context.Context, above uint64, newKey bool) (uint64, error) {
	err := k.update(ctx, func(next *durable) {
		next.epoch = max(next.epoch+1, above+1, k.attempted+1, uint64(k.clock.Now().UnixMilli()))
		k.attempted = next.epoch
		if newKey {
			next.key = rand.Text()
		}
	})
	return k.state().epoch, err
}

// update changes the Secret by compare-and-swap, and writes only if something differs.
func (k *keeper) update(ctx context.Context, change func(*durable)) error {
	k.updating.Lock()
	defer k.updating.Unlock()
	ctx, cancel := context.WithTimeout(ctx, secretTimeout)
	defer cancel()
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: k.name.Namespace, Name: k.name.Name}}
		if err := k.reader.Get(ctx, k.name, secret); client.IgnoreNotFound(err) != nil {
			return err
		}
		next, err := k.merge(ctx, decodeDurable(secret))
		if err != nil {
			return err
		}
		change(&next)
		if err := k.save(ctx, secret, next.encode()); err != nil {
			return err
		}
		next.origin = string(secret.UID)
		if k.attempted == 0 {
			next.epoch = 0 // It is an earlier leader's.
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		k.held = next
		return nil
	})
	if err != nil {
		return fmt.Errorf("the Secret %s: %w", k.name, err)
	}
	return nil
}

// merge returns what the Secret should hold, given what it does.
func (k *keeper) merge(ctx context.Context, stored durable) (durable, error) {
	if held := k.state(); held.epoch != 0 {
		if stored.epoch > k.attempted {
			return stored, errDeposed
		}
		held.epoch = max(held.epoch, stored.epoch)
		held.ceilings = maps.Clone(held.ceilings)
		return held, nil
	}
	if stored.key == "" {
		stored.key = rand.Text()
	}
	if k.ownerID != "" {
		stored.owner = k.ownerID
	}
	if stored.owner == "" {
		// Derived, not random, so that losing the Secret does not lock a cluster out of its own Redis.
		var cluster corev1.Namespace
		if err := k.reader.Get(ctx, types.NamespacedName{Name: metav1.NamespaceSystem}, &cluster); err != nil {
			return stored, err
		}
		digest := sha256.Sum256([]byte(string(cluster.UID) + "/" + k.name.Namespace))
		stored.owner = fmt.Sprintf("cluster-%x", digest[:8])
	}
	return stored, nil
}

func (k *keeper) save(ctx context.Context, secret *corev1.Secret, data map[string][]byte) error {
	if reflect.DeepEqual(secret.Data, data) {
		return nil
	}
	if secret.Data = data; secret.UID == "" {
		return k.writer.Create(ctx, secret)
	}
	return k.writer.Update(ctx, secret)
}

func (d durable) encode() map[string][]byte {
	ceilings, _ := json.Marshal(d.ceilings) // A map of numbers always encodes.
	return map[string][]byte{
		"owner": []byte(d.owner), "key": []byte(d.key), "epoch": strconv.AppendUint(nil, d.epoch, 10), "ceilings": ceilings,
	}
}

// decodeDurable treats a garbled value like a lost one, which the design already survives.
func decodeDurable(secret *corev1.Secret) durable {
	d := durable{owner: string(secret.Data["owner"]), key: string(secret.Data["key"])}
	d.epoch, _ = strconv.ParseUint(string(secret.Data["epoch"]), 10, 64)
	if json.Unmarshal(secret.Data["ceilings"], &d.ceilings) != nil || d.ceilings == nil {
		d.ceilings = map[string]uint64{}
	}
	return d
}
