package operators

import (
	"cmp"
	"math/rand/v2"
	"sync"

	oi "github.com/miniq/miniq/objectinspector"
	"github.com/miniq/miniq/udf"
)

// With a table each, every worker of a group-by with many keys would come to hold
// most of them, and send them all through the shuffle. So once a worker's table is
// large it takes no new keys, and those go to tables that the workers share. The
// commonest keys are met early, and so need no lock.

const mostShards = 64 // one bit of a word each

// sharedGroups are the shared tables of one [PartialGroupBy] in one stage.
type sharedGroups struct {
	seed   hashKey // of the hash that chooses a key's shard
	shards []shard

	mu    sync.Mutex
	users int
	idle  sync.Cond // signals that there are no users
}

type shard struct {
	sync.Mutex
	table *groupTable // nil until it is needed
	env   udf.Env
}

func (s *stage) sharedGroups(g *PartialGroupBy) *sharedGroups {
	s.sharing.Lock()
	defer s.sharing.Unlock()
	if s.groups[g] == nil {
		shared := &sharedGroups{seed: hashKey{rand.Uint64(), rand.Uint64()}, shards: make([]shard, min(2*s.workers, mostShards))}
		shared.idle.L = &shared.mu
		s.groups[g] = shared
	}
	return s.groups[g]
}

// release gives back the memory of the tables that a failure has left.
func (s *sharedGroups) release() {
	for i := range s.shards {
		if t := s.shards[i].table; t != nil {
			t.lease.release()
		}
	}
}

// use counts a worker among the users until it calls leave.
func (s *sharedGroups) use() (leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.users++
	return sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.users--; s.users == 0 {
			s.idle.Broadcast()
		}
	})
}

func (s *sharedGroups) awaitIdle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.users > 0 {
		s.idle.Wait()
	}
}

// visit calls f with each shard locked. It leaves those that are in use for last.
func (s *sharedGroups) visit(f func(number int, s *shard) error) error {
	locked := func(i int) error {
		defer s.shards[i].Unlock()
		return f(i, &s.shards[i])
	}
	var busy uint64
	for i := range s.shards {
		if !s.shards[i].TryLock() {
			busy |= 1 << i
		} else if err := locked(i); err != nil {
			return err
		}
	}
	for i := range s.shards {
		if busy>>i&1 == 0 {
			continue
		}
		s.shards[i].Lock()
		if err := locked(i); err != nil {
			return err
		}
	}
	return nil
}

// A groupSharer divides a worker's batches between its own table and the shared ones.
type groupSharer struct {
	*hashGrouper
	shared    *sharedGroups
	leave     func()
	ownFilter keyFilter
	ownRest   int // how many more batches pass the worker's own table by

	// The batch's rows for the worker's own table, and for each shard.
	ownRows   []int32
	shardRows [][]int32
	// What some rows have, side by side.
	someKeys   []hashKey
	someLong   [][]byte
	someGroups []int32
	someInputs []oi.Object
}

func newGroupSharer(h *hashGrouper) *groupSharer {
	shared := h.worker.stage.sharedGroups(h.operator)
	rows := 16 * batchSize
	h.resize(rows)
	s := &groupSharer{
		hashGrouper: h, shared: shared, leave: shared.use(), ownFilter: newKeyFilter(h.own.keys), shardRows: make([][]int32, len(shared.shards)),
		someKeys: make([]hashKey, rows), someLong: make([][]byte, rows), someGroups: make([]int32, rows), someInputs: make([]oi.Object, rows),
	}
	h.worker.Defer(s.leave)
	return s
}

func (s *groupSharer) settle() error {
	s.ownRows = s.ownRows[:0]
	for i := range s.shardRows {
		s.shardRows[i] = s.shardRows[i][:0]
	}
	tryOwn := s.ownRest == 0
	for row, key := range s.keys[:s.size] {
		if tryOwn && s.ownFilter.mayHave(key) {
			if group := s.own.keys.find(key, s.long[row]); group != noKey {
				s.someGroups[len(s.ownRows)] = int32(group)
				s.ownRows = append(s.ownRows, int32(row))
				continue
			}
		}
		rows := &s.shardRows[key.hash(s.shared.seed)>>32*uint64(len(s.shardRows))>>32]
		*rows = append(*rows, int32(row))
	}
	// A table that is seldom hit drops out of the cache, and then costs more than it saves.
	const seldom, rest = 16, 31
	if !tryOwn {
		s.ownRest--
	} else if len(s.ownRows) < s.size/seldom {
		s.ownRest = rest
	}
	s.aggregate(s.own, s.ownRows)
	return s.shared.visit(s.settleShard)
}

func (s *groupSharer) settleShard(number int, shard *shard) (err error) {
	if shard.table == nil {
		shard.env = s.worker.env
		memory := &lease{budget: s.worker.runtime.Memory, share: 2 * int64(len(s.shardRows))}
		table, err := s.newTable(&shard.env, memory)
		if err != nil {
			return err
		}
		shard.table = table
	}
	t, rows := shard.table, s.shardRows[number]
	for i, row := range rows {
		s.someKeys[i] = s.keys[row]
		if s.keys[row].isLong() {
			s.someLong[i] = s.long[row]
		}
	}
	t.number(s.someKeys[:len(rows)], s.someLong, s.someGroups)
	s.aggregate(t, rows)
	if !t.hasRoom() {
		err = s.flush(t)
	}
	return cmp.Or(err, shard.env.Err())
}

// aggregate adds rows of the batch to the groups in someGroups.
func (s *groupSharer) aggregate(t *groupTable, rows []int32) {
	inputs := s.someInputs[:len(rows)]
	for i, c := range s.columns {
		for k, row := range rows {
			inputs[k] = c.values[row]
		}
		t.aggregators[i].takeAll(s.someGroups[:len(rows)], inputs)
	}
}

// finish helps to forward the shared groups, once no worker is adding to them.
// One that starts to share after that forwards what it has added itself.
func (s *groupSharer) finish() error {
	s.leave()
	s.shared.awaitIdle()
	return s.shared.visit(func(_ int, shard *shard) error {
		t := shard.table
		if t == nil {
			return nil
		}
		shard.table = nil
		defer t.lease.release()
		return cmp.Or(s.flush(t), shard.env.Err())
	})
}
