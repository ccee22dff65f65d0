package store

import (
	"context"
	"errors"
	"strconv"

	"github.com/redis/go-redis/v9"

	"shortlink.dev/shortlink/internal/link"
)

const (
	// The stream keeps this many changes and bytes. A redirector that falls further behind must load again.
	streamChanges = 4096
	streamBytes   = 16 << 20
	// A write is kept well under Lua's limit of 8,000 arguments, and short enough not to hold Redis up.
	maxWriteItems = 500
	maxWriteBytes = 1 << 20
)

// ErrFenced means that the table is not where the writer left it, and nothing was written by this call.
var ErrFenced = errors.New("the table in Redis is not at the expected position")

// With the #!lua line, a Redis that is out of memory rejects a script before it runs, and not halfway through.
var (
	beginScript = redis.NewScript(`#!lua
local table, changes = KEYS[1], KEYS[2]
local format, epoch, owner = ARGV[1], ARGV[2], ARGV[3]
local head = redis.call('HMGET', table, 'epoch', 'owner', 'format', 'sealed', 'revision')
if (tonumber(head[1]) or 0) >= tonumber(epoch) or (head[2] and head[2] ~= owner) then return 0 end
local previous = ''
if head[3] == format and head[4] and head[4] == head[1] and head[5] then previous = head[1] .. '-' .. head[5] end
redis.call('HSET', table, 'format', format, 'epoch', epoch, 'revision', 1, 'owner', owner, 'previous', previous)
if head[3] ~= format then redis.call('HDEL', table, 'sealed') end
redis.call('DEL', changes)
redis.call('XADD', changes, epoch .. '-1', 'event', 'begin')
return 1`)

	// writeScript never lowers a counter, because redirectors may raise it too if their Redis user has the permission.
	writeScript = redis.NewScript(fenced + `
local keepFrom, size = ARGV[4], tonumber(head[3]) or 0
for i = 5, #ARGV, 2 do
  local field, data = ARGV[i], ARGV[i + 1]
  if data == '' then
    size = size - redis.call('HDEL', table, field)
  elseif string.sub(field, 1, 2) ~= 'c:' or (tonumber(redis.call('HMGET', table, field)[1]) or -1) < tonumber(data) then
    size = size + redis.call('HSET', table, field, data)
  end
end
redis.call('HSET', table, 'revision', revision, 'size', size)
redis.call('XADD', changes, 'MINID', epoch .. '-' .. keepFrom, epoch .. '-' .. revision, unpack(ARGV, 5))
return 1`)

	// sealScript replaces the epoch's earlier changes in the stream with one entry. If they were few, that entry repeats them.
	sealScript = redis.NewScript(fenced + `
local size, isRepeated, previous = ARGV[4], ARGV[5] == 'true', ''
if isRepeated then previous = redis.call('HMGET', table, 'previous')[1] or '' end
redis.call('HSET', table, 'revision', revision, 'size', size, 'sealed', epoch)
redis.call('XADD', changes, 'MAXLEN', 1, epoch .. '-' .. revision, 'event', 'seal', 'previous', previous, 'size', size, unpack(ARGV, 6))
return 1`)
)

const fenced = `#!lua
local table, changes = KEYS[1], KEYS[2]
local epoch, expected, revision = ARGV[1], ARGV[2], ARGV[3]
local head = redis.call('HMGET', table, 'epoch', 'revision', 'size')
if head[1] ~= epoch or head[2] ~= expected then return 0 end`

// Writer changes the table within one epoch. It must not be used after an error, because the write may or may not have happened.
// It is not safe for concurrent use.
type Writer struct {
	store    *Store
	position link.Position
	// sizes has the bytes of each change in the stream, oldest first, and bytes their sum.
	sizes []int
	bytes int
	// repaired has the fields and values that were written before the seal, for as long as they fit in one write. isRepeating is
	// false once they do not, and after the seal.
	repaired    []string
	isRepeating bool
}

// Begin starts an epoch, after which every earlier Writer gets ErrFenced. The epoch must be above the table's, and the table must
// belong to owner or to no one. A table in an earlier format loses its seal, because no reader can use it until it is migrated.
// Reports of damage are cleared, because a repair follows.
func (s *Store) Begin(ctx context.Context, epoch uint64, owner string) (*Writer, error) {
	if err := s.delete(ctx, s.damageKey()); err != nil {
		return nil, err
	}
	if err := s.change(ctx, beginScript, s.tableKeys(), []string{decimal(link.FormatVersion), decimal(epoch), owner}); err != nil {
		return nil, err
	}
	return &Writer{store: s, position: link.Position{Epoch: epoch, Revision: 1}, isRepeating: true}, nil
}

// Position returns where the writer left the table.
func (w *Writer) Position() link.Position { return w.position }

// Write puts or removes items, several hundred in each atomic step.
func (w *Writer) Write(ctx context.Context, items []link.Item) error {
	for len(items) > 0 {
		var fields []string
		count, bytes := 0, 0
		for ; count < min(len(items), maxWriteItems) && bytes < maxWriteBytes; count++ {
			field := items[count].String()
			data := items[count].Data
			fields = append(fields, field, data)
			bytes = bytes + len(field) + len(data)
		}
		if err := w.advance(ctx, writeScript, append([]string{decimal(w.makeRoom(bytes))}, fields...)); err != nil {
			return err
		}
		items = items[count:]
		if w.isRepeating = w.isRepeating && len(w.repaired)/2+count <= maxWriteItems && w.bytes <= maxWriteBytes; w.isRepeating {
			w.repaired = append(w.repaired, fields...)
		} else {
			w.repaired = nil
		}
	}
	return nil
}

// makeRoom accounts for the next change, and returns the first revision that the stream is to keep.
func (w *Writer) makeRoom(bytes int) uint64 {
	w.sizes = append(w.sizes, bytes)
	w.bytes += bytes
	for len(w.sizes) > streamChanges || w.bytes > streamBytes && len(w.sizes) > 1 {
		w.sizes, w.bytes = w.sizes[1:], w.bytes-w.sizes[0]
	}
	return w.position.Next().Revision - uint64(len(w.sizes)) + 1
}

// Seal marks the table as complete, with this many items, so that redirectors take it. If little was written since Begin, a
// redirector that has the previous epoch's last position gets those changes from the stream, and need not load the table.
func (w *Writer) Seal(ctx context.Context, size int) error {
	args := append([]string{decimal(size), strconv.FormatBool(w.isRepeating)}, w.repaired...)
	if !w.isRepeating {
		w.bytes = 0
	}
	w.sizes, w.repaired, w.isRepeating = []int{w.bytes}, nil, false
	return w.advance(ctx, sealScript, args)
}

func (w *Writer) advance(ctx context.Context, script *redis.Script, args []string) error {
	next := w.position.Next()
	fence := []string{decimal(next.Epoch), decimal(w.position.Revision), decimal(next.Revision)}
	if err := w.store.change(ctx, script, w.store.tableKeys(), append(fence, args...)); err != nil {
		return err
	}
	w.position = next
	return nil
}

func (s *Store) tableKeys() []string { return []string{s.tableKey(), s.changesKey()} }

// change runs a script that returns 0 if the caller's epoch or position is stale, and turns that result into ErrFenced.
func (s *Store) change(ctx context.Context, script *redis.Script, keys, args []string) error {
	done, err := s.run(ctx, bulkTimeout, script, keys, args)
	if err == nil && done == 0 {
		return ErrFenced
	}
	return err
}
