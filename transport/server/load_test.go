package server

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pith/pith/codec"
	"github.com/pith/pith/replay"
	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/cache"
	"github.com/pith/pith/transport/internal/redistest"
)

const soakViewBytes = 256 << 10

// soakClient makes requests of every kind, and knows the right answer to each.
type soakClient struct {
	*site
	random *rand.Rand
	bomb   []byte
	last   []byte
}

func TestSoak(t *testing.T) {
	length := time.Second
	if os.Getenv("PITH_TEST_FULL") != "" {
		length = 30 * time.Second
	}
	c, err := cache.Open(t.TempDir(), cache.Options{MaxBytes: 8 << 20, Keep: -time.Minute}) // small enough to evict
	must(t, err)
	s := start(t, Options{
		Cache: c, Limits: schemas.Limits{ViewBytes: soakViewBytes},
		Sources: map[string][]string{"spec": {writeSpec(t, t.TempDir(), "The shop MUST ship orders.")}},
	})
	bomb := encoded(t, fmt.Appendf(nil, "%q", strings.Repeat("a", 32*soakViewBytes)), codec.Options{Encoding: schemas.Binary})
	before, end := liveHeap(), time.Now().Add(length)
	var clients sync.WaitGroup
	var answered, busy atomic.Int64
	for n := range 64 {
		client := &soakClient{site: s, random: rand.New(rand.NewPCG(1, uint64(n))), bomb: bomb}
		clients.Go(func() {
			for time.Now().Before(end) && !t.Failed() {
				switch r, right, err := client.step(); {
				case r.problem().Code == schemas.CodeBusy && r.header.Get("Retry-After") != "":
					busy.Add(1)
				case r.problem().Code == schemas.CodeUnknownView && c.Evictions().Views > 0:
					// This cache promises nothing, so others may evict a view between its store and its fetch.
					busy.Add(1)
				case err != nil || !right:
					t.Errorf("wrong answer: %d %.200q, %v", r.status, r.body, err)
				default:
					answered.Add(1)
				}
			}
		})
	}
	var peak uint64
	for ; time.Now().Before(end); time.Sleep(length / 10) {
		peak = max(peak, liveHeap())
	}
	clients.Wait()
	t.Logf("%d right answers, %d busy; live heap %d MiB before, at most %d", answered.Load(), busy.Load(), before>>20, peak>>20)
	if answered.Load() < max(64, busy.Load()) || peak > before+256<<20 {
		t.Error("too few answers, or too much memory")
	}
	eventually(t, func() bool { return s.service.memory.held.Load() == 0 && len(s.service.workers.busy) == 0 })
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func (r reply) gives(view, base []byte) bool {
	if r.header.Get("Content-Type") == asJSON {
		return bytes.Equal(r.body, view)
	}
	replayed, _, err := replay.Decode(r.body, replay.Options{Base: base})
	return err == nil && bytes.Equal(replayed, view)
}

func (c *soakClient) step() (r reply, right bool, err error) {
	view := records(c.random.IntN(300), []int{1, 30, 30, 1000}[c.random.IntN(4)])
	as := []string{asBinary, asText, asJSON}[c.random.IntN(3)]
	switch c.random.IntN(12) {
	case 0:
		r, err = c.try("POST /v1/encode", bytes.NewReader(view))
		return r, r.gives(view, nil), err
	case 1:
		r, err = c.try("POST /v1/decode", bytes.NewReader(c.bomb))
		return r, r.status == http.StatusRequestEntityTooLarge, err
	case 2:
		r, err = c.try("POST /v1/views", bytes.NewReader(view[:len(view)/2]))
		return r, r.status == http.StatusBadRequest, err
	case 3:
		r, err = c.trickle(fmt.Sprintf(postHead, 1<<30, ""))
		return r, r.status == http.StatusRequestEntityTooLarge, err
	case 4:
		r, err = c.trickle("POST /v1/encode HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n")
		return r, r.status == http.StatusBadRequest, err
	case 5:
		r, err = c.trickle(fmt.Sprintf(postHead, len(view), view[:5]), string(view[5:9]), string(view[9:]))
		return r, r.gives(view, nil), err
	case 6:
		r, err = c.try("GET /v1/sources/spec/view", nil)
		return r, bytes.Contains(r.body, []byte("MUST ship orders")), err
	}
	if r, err = c.try("POST /v1/views", bytes.NewReader(view)); r.status != http.StatusCreated {
		return r, false, err
	}
	base := c.last
	c.last = view
	r, err = c.try("GET "+r.header.Get("Location"), nil, "Accept", as, "Pith-Base", digestOf(base))
	return r, r.gives(view, base), err
}

// trickle sends a request in pieces, and is slow to read the answer.
func (c *soakClient) trickle(pieces ...string) (reply, error) {
	conn, err := net.Dial("tcp", c.Listener.Addr().String())
	if err != nil {
		return reply{}, err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	for _, piece := range pieces {
		if _, err := io.WriteString(conn, piece); err != nil {
			return reply{}, err
		}
		time.Sleep(100 * time.Millisecond)
	}
	return readReply(c.tb, conn)
}

// BenchmarkFetch alternates between the service and net/http with the same bytes
// in memory, each with 64 clients. "ratio" is our rate over theirs.
func BenchmarkFetch(b *testing.B) {
	b.Run("folder", func(b *testing.B) { benchmarkFetch(b, b.TempDir()) })
	b.Run("redis", func(b *testing.B) { benchmarkFetch(b, redistest.New(b).URL) })
}

func benchmarkFetch(b *testing.B, location string) {
	for _, rows := range []int{15, 250, 2000, 15000} {
		for _, as := range []string{asJSON, asText, asBinary} {
			view := records(1, rows)
			b.Run(fmt.Sprintf("view=%dKiB/%s", len(view)>>10, strings.ReplaceAll(as, "/", "-")), func(b *testing.B) {
				s := start(b, Options{Cache: openCache(b, location)})
				path := s.store(view)
				body := s.do("GET "+path, nil, "Accept", as).ok(http.StatusOK).body
				plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", as)
					w.Header().Set("Content-Length", strconv.Itoa(len(body)))
					_, _ = w.Write(body)
				}))
				defer plain.Close()
				var ours, theirs time.Duration
				for b.Loop() {
					ours += burst(b, s.Client(), s.URL+path, as, len(body))
					theirs += burst(b, s.Client(), plain.URL+path, as, len(body))
				}
				b.ReportMetric(theirs.Seconds()/ours.Seconds(), "ratio")
				b.ReportMetric(float64(b.N*burstRequests)/ours.Seconds(), "req/s")
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}

const burstRequests = 64 * 8

func burst(b *testing.B, client *http.Client, url, as string, size int) time.Duration {
	begin := time.Now()
	var clients sync.WaitGroup
	for range 64 {
		clients.Go(func() {
			request, _ := http.NewRequest(http.MethodGet, url, nil)
			request.Header.Set("Accept", as)
			for range burstRequests / 64 {
				response, err := client.Do(request)
				if err != nil {
					b.Error(err)
					return
				}
				if n, _ := io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK || int(n) != size {
					b.Errorf("got %d with %d bytes", response.StatusCode, n)
				}
				_ = response.Body.Close()
			}
		})
	}
	clients.Wait()
	return time.Since(begin)
}
