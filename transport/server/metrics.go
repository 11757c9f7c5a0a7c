package server

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pith/pith/schemas"
)

// The text format is written here because the init functions of Prometheus's
// client would add about a millisecond to the start of every pith command.
const metricsType = "text/plain; version=0.0.4; charset=utf-8"

var bucketSeconds = [...]float64{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10}

type metrics struct {
	routes                                  []*routeMetrics
	hits, misses, failedReads, failedWrites atomic.Int64
}

type routeMetrics struct {
	path string

	mu       sync.Mutex
	byStatus map[int]int64
	buckets  [len(bucketSeconds)]int64
	count    int64
	seconds  float64
}

// route must be called before the first request.
func (m *metrics) route(path string) *routeMetrics {
	r := &routeMetrics{path: path, byStatus: map[int]int64{}}
	m.routes = append(m.routes, r)
	return r
}

func (r *routeMetrics) observe(status int, took time.Duration) {
	seconds := took.Seconds()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byStatus[status]++
	r.count++
	r.seconds += seconds
	for i, bound := range bucketSeconds {
		if seconds <= bound {
			r.buckets[i]++
		}
	}
}

func (m *metrics) cacheRead(err error) {
	switch {
	case err == nil:
		m.hits.Add(1)
	case schemas.CodeOf(err) == schemas.CodeUnknownView:
		m.misses.Add(1)
	default:
		m.failedReads.Add(1)
	}
}

func (r *routeMetrics) write(requests, durations *bytes.Buffer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.count == 0 {
		return
	}
	for _, status := range slices.Sorted(maps.Keys(r.byStatus)) {
		fmt.Fprintf(requests, "pith_http_requests_total{route=%q,status=\"%d\"} %d\n", r.path, status, r.byStatus[status])
	}
	const name = "pith_http_request_duration_seconds"
	for i, bound := range bucketSeconds {
		fmt.Fprintf(durations, "%s_bucket{route=%q,le=\"%g\"} %d\n", name, r.path, bound, r.buckets[i])
	}
	fmt.Fprintf(durations, "%s_bucket{route=%q,le=\"+Inf\"} %d\n", name, r.path, r.count)
	fmt.Fprintf(durations, "%s_sum{route=%q} %g\n", name, r.path, r.seconds)
	fmt.Fprintf(durations, "%s_count{route=%q} %d\n", name, r.path, r.count)
}

func (x *exchange) report() error {
	var page, durations bytes.Buffer
	family := func(name, kind, help string) {
		fmt.Fprintf(&page, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	}
	single := func(name, kind, help string, value int64) {
		family(name, kind, help)
		fmt.Fprintf(&page, "%s %d\n", name, value)
	}
	m := &x.metrics
	family("pith_http_requests_total", "counter", "Requests answered.")
	for _, route := range m.routes {
		route.write(&page, &durations)
	}
	family("pith_http_request_duration_seconds", "histogram", "Time from a request's headers to the end of its response.")
	page.Write(durations.Bytes())
	single("pith_cache_hits_total", "counter", "Reads that found a sound entry.", m.hits.Load())
	single("pith_cache_misses_total", "counter", "Reads that found no entry, or a damaged one.", m.misses.Load())
	single("pith_cache_failed_reads_total", "counter", "Reads that could not be carried out.", m.failedReads.Load())
	single("pith_cache_failed_writes_total", "counter", "Writes that could not be carried out.", m.failedWrites.Load())
	evicted := x.cache.Evictions()
	family("pith_cache_evictions_total", "counter", "Entries that this server removed from a folder to make room.")
	fmt.Fprintf(&page, "pith_cache_evictions_total{kind=\"view\"} %d\n", evicted.Views)
	fmt.Fprintf(&page, "pith_cache_evictions_total{kind=\"other\"} %d\n", evicted.Others)
	single("pith_workers_busy", "gauge", "Requests being worked on.", int64(len(x.workers.busy)))
	single("pith_requests_waiting", "gauge", "Requests that wait for a worker.", x.workers.waiting.Load())
	single("pith_held_bytes", "gauge", "Bytes of bodies and responses that requests hold.", x.memory.held.Load())
	single("go_goroutines", "gauge", "Goroutines that exist.", int64(runtime.NumGoroutine()))
	heap := []runtimemetrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	runtimemetrics.Read(heap)
	single("go_memstats_heap_alloc_bytes", "gauge", "Bytes of objects on the heap.", int64(heap[0].Value.Uint64()))
	x.send(http.StatusOK, metricsType, page.Bytes())
	return nil
}
