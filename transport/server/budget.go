package server

import (
	"context"
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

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
	// memory is what all workers together may need for their views.
	memory      *semaphore.Weighted
	memoryLimit int64
}

func newWorkers(count int, memory int64) *workers {
	return &workers{
		busy: make(chan struct{}, count), wait: maxWait,
		memory: semaphore.NewWeighted(memory), memoryLimit: memory,
	}
}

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

// What a worker needs for each byte of a view.
const (
	replayFactor = 4
	encodeFactor = 12
)

// work runs do on a worker, once the memory that it may need is free.
func (x *exchange) work(need int64, do func() error) error {
	ctx, cancel := context.WithTimeout(x.request.Context(), x.workers.wait)
	defer cancel()
	if err := x.workers.take(ctx); err != nil {
		return err
	}
	defer x.workers.giveBack()
	need = min(need, x.workers.memoryLimit)
	if x.workers.memory.Acquire(ctx, need) != nil {
		return schemas.Errorf(schemas.CodeBusy, "other requests are using the memory that this one needs; try again")
	}
	defer x.workers.memory.Release(need)
	return do()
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
	x.endStrides()
}
