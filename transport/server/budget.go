package server

import (
	"context"
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pith/pith/schemas"
)

const (
	maxWaiting = 256
	maxWait    = 5 * time.Second
)

// workers bounds the requests that compute. None holds a worker while it waits for its client.
type workers struct {
	busy    chan struct{}
	waiting atomic.Int64
	wait    time.Duration
}

func newWorkers(count int) *workers { return &workers{busy: make(chan struct{}, count), wait: maxWait} }

// take returns nil once the caller has a worker, which it must give back.
func (w *workers) take(ctx context.Context) error {
	defer w.waiting.Add(-1)
	if w.waiting.Add(1) <= maxWaiting {
		select {
		case w.busy <- struct{}{}:
			return nil
		case <-time.After(w.wait):
		case <-ctx.Done():
		}
	}
	return schemas.Errorf(schemas.CodeBusy, "all %d workers are busy; try again", cap(w.busy))
}

func (w *workers) giveBack() { <-w.busy }

// work runs do on a worker.
func (x *exchange) work(do func() error) error {
	if err := x.workers.take(x.request.Context()); err != nil {
		return err
	}
	defer x.workers.giveBack()
	return do()
}

// memory bounds the bytes that requests hold while they have no worker: bodies, views and responses.
type memory struct {
	limit int64
	held  atomic.Int64
}

// smallClaim is what a request may hold whatever others do, as its connection's own buffers cost as much.
const smallClaim = 32 << 10

// claim counts bytes against the server's memory until the request ends. It
// never waits, since requests that each hold a part could wait for one another.
func (x *exchange) claim(size int) error {
	if x.memory.held.Add(int64(size)) > x.memory.limit && x.claimed+int64(size) > smallClaim {
		x.memory.held.Add(-int64(size))
		return schemas.Errorf(schemas.CodeBusy, "other requests hold all of the server's memory; try again")
	}
	x.claimed += int64(size)
	return nil
}

// maxPooledBits is the size, as a power of two, of the largest buffer that is used again.
const maxPooledBits = 23

var pools [maxPooledBits + 1]sync.Pool

// buffer returns memory for a cache entry, which is valid until the request ends.
func (x *exchange) buffer(size int) ([]byte, error) {
	// The rest of an entry is its binding and a short head.
	if int64(size)-3*int64(min(x.limits.FieldBytes, size))-1024 > x.projectionBytes() {
		return nil, x.tooLarge("the stored view", x.limits.ViewBytes)
	}
	class := bits.Len(uint(size))
	if class > maxPooledBits {
		if err := x.claim(size); err != nil {
			return nil, err
		}
		return make([]byte, size), nil
	}
	if err := x.claim(1 << class); err != nil {
		return nil, err
	}
	pooled, ok := pools[class].Get().(*[]byte)
	if !ok {
		pooled = new(make([]byte, 1<<class))
	}
	x.borrowed = append(x.borrowed, pooled)
	return (*pooled)[:size:size], nil
}

func (x *exchange) release() {
	for _, pooled := range x.borrowed {
		pools[bits.Len(uint(len(*pooled)))-1].Put(pooled)
	}
	x.memory.held.Add(-x.claimed)
}
