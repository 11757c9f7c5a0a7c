package server

import (
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pith/pith/schemas"
)

const (
	// smallClaim is what a request may hold whatever others do, as its connection's own buffers cost as much.
	smallClaim = 32 << 10
	// A client that takes longer than stallTime to move strideBytes is stalled.
	strideBytes = 64 << 10
	stallTime   = time.Second
	claimPause  = 25 * time.Millisecond
)

// memory bounds the bytes that requests hold while they have no worker: bodies, views and responses.
// When it runs out, stalled clients lose theirs.
type memory struct {
	limit int64
	held  atomic.Int64

	mu sync.Mutex
	// strides has, for each request that waits for its client, when its current stride began.
	strides map[*exchange]time.Time
}

// claim counts bytes against the server's memory until the request ends. It waits only
// while some client may yet prove stalled, since requests that each hold a part could wait for one another.
func (x *exchange) claim(size int) error {
	m := &x.memory
	for waited := time.Duration(0); ; waited += claimPause {
		if m.held.Add(int64(size)) <= m.limit || x.claimed+int64(size) <= smallClaim {
			x.claimed += int64(size)
			return nil
		}
		m.held.Add(-int64(size))
		// This wait is not the client's fault.
		x.endStrides()
		if !m.cutOffStalled() || waited > 2*stallTime {
			return schemas.Errorf(schemas.CodeBusy, "other requests hold all of the server's memory; try again")
		}
		time.Sleep(claimPause)
	}
}

// cutOffStalled ends the transfers that are stalled, and reports whether any at all are under way.
func (m *memory) cutOffStalled() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	for x, began := range m.strides {
		if now.Sub(began) <= stallTime {
			continue
		}
		// A stalled upload can still be told why it ends.
		if control := http.NewResponseController(x.ResponseWriter); x.status == 0 {
			_ = control.SetReadDeadline(now)
		} else {
			_ = control.SetWriteDeadline(now)
		}
	}
	return len(m.strides) > 0
}

// beginStride says that the request, which holds memory, now waits for its client to move strideBytes.
func (x *exchange) beginStride() {
	if x.claimed <= smallClaim {
		return
	}
	x.memory.mu.Lock()
	defer x.memory.mu.Unlock()
	x.memory.strides[x] = time.Now()
	x.isStriding = true
}

func (x *exchange) endStrides() {
	if !x.isStriding {
		return
	}
	x.memory.mu.Lock()
	defer x.memory.mu.Unlock()
	delete(x.memory.strides, x)
	x.isStriding = false
}
