// Package cache keeps views by digest, and projections of them, in a folder or
// in Redis. Any number of processes may share one cache. Every read is checked,
// and a damaged entry is a miss. docs/http.md says what is evicted when.
package cache

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"log/slog"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/pith/pith/schemas"
)

// DefaultKeep is how long a stored view is kept for certain, unless [Options] says otherwise.
const DefaultKeep = time.Hour

// Options configures a cache.
type Options struct {
	// MaxBytes bounds a folder: 1 GiB if zero. Redis has its own maxmemory.
	MaxBytes int64
	// Keep is how long a stored view is safe from eviction: [DefaultKeep] if zero.
	Keep time.Duration
	// Logger hears of evictions. Nothing is logged if it is nil.
	Logger *slog.Logger
}

// Cache is safe for concurrent use. Its own errors have the codes
// [schemas.CodeUnknownView] for a miss, [schemas.CodeCacheFull] and [schemas.CodeCacheDown].
type Cache struct {
	store   store
	checker *checker
	keep    time.Duration
}

// store holds bytes by name. A stored view's name is its digest in hex. What can be made again adds a
// dot and more: a hash of its form for a projection, or [copySuffix] for a view that nobody asked to store.
type store interface {
	// get returns fs.ErrNotExist if there is no such entry.
	get(ctx context.Context, name string, alloc func(int) ([]byte, error)) ([]byte, error)
	// put keeps a stored view until a time at least. Other entries ignore the time.
	put(ctx context.Context, name string, data []byte, until time.Time) error
	// keepsPromises reports whether the store will hold to that time.
	keepsPromises(ctx context.Context) bool
	// digests lists those of the views and copies that start with 32 hex digits.
	digests(ctx context.Context, half string) ([]string, error)
	// remove deletes all entries of a digest, and reports whether there were any.
	remove(ctx context.Context, digest string) (bool, error)
	evictions() Evictions
	// ping fails unless entries can be written.
	ping(ctx context.Context) error
	close() error
}

// Open opens a folder, which it creates if need be, or a redis://, rediss:// or
// unix:// URL. Redis need not be up yet.
func Open(location string, opts Options) (*Cache, error) {
	var s store
	var err error
	if IsURL(location) {
		s, err = openRedis(location)
	} else {
		logger := cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
		s, err = openFolder(location, cmp.Or(opts.MaxBytes, 1<<30), logger)
	}
	if err != nil {
		return nil, explain(err)
	}
	return &Cache{store: s, checker: newChecker(), keep: cmp.Or(opts.Keep, DefaultKeep)}, nil
}

// urlLike also fits a mistyped URL, whose password must not become a folder's name.
// One letter before a colon is a drive.
var urlLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)://|^\s*[a-z][a-z0-9+-]+:|^\s*(rediss?|valkeys?|unix);?//|^[^/\\]*:[^/\\]*@`)
})

// IsURL reports whether [Open] takes a location for a URL. Write ./ before a folder that looks like one.
func IsURL(location string) bool { return urlLike().MatchString(location) }

// Close releases the connections to Redis, or the claim on a folder's size.
func (c *Cache) Close() error { return c.store.close() }

// Ping returns an error if the cache cannot be reached, or takes no writes.
func (c *Cache) Ping(ctx context.Context) error { return explain(c.store.ping(ctx)) }

// Evictions counts what a cache has removed to make room. Redis keeps its own count.
type Evictions struct {
	// Views were stored, and past their time. Others can be made again.
	Views, Others int64
}

// Evictions returns the counts since [Open].
func (c *Cache) Evictions() Evictions { return c.store.evictions() }

// halfDigits is how many hex digits of a digest a text shows.
const halfDigits = 32

// Key names a view or one of its projections.
type Key struct {
	Digest schemas.Digest
	// Form is empty for the view itself. Any other text tells its projections apart.
	Form string
}

func (k Key) name() string {
	if k.Form == "" {
		return k.Digest.String()
	}
	form := sha256.Sum256([]byte(k.Form))
	return k.Digest.String() + "." + hex.EncodeToString(form[:16])
}

const copySuffix = ".view"

// isStored tells a view that someone stored from all that can be made again.
func isStored(name string) bool { return !strings.Contains(name, ".") }

func isView(name string) bool { return isStored(strings.TrimSuffix(name, copySuffix)) }

// Entry is a view or a projection that has been checked.
type Entry struct {
	Binding schemas.Binding
	Body    []byte
	// Hash is the plain SHA-256 of a projection, and zero for a view.
	Hash [sha256.Size]byte
}

// Put stores the view that key names, as [Cache.Store] does, or keeps a projection.
func (c *Cache) Put(ctx context.Context, key Key, binding schemas.Binding, body []byte) error {
	return c.write(ctx, key, key.name(), binding, body, time.Now().Add(c.keep))
}

// Store keeps a view, and returns the time until which it is kept for certain. That is zero
// if Redis is set to evict any key. Once Store has returned, a view in a folder is on the disk.
func (c *Cache) Store(ctx context.Context, digest schemas.Digest, binding schemas.Binding, view []byte) (time.Time, error) {
	// Whole seconds survive every file system.
	until := time.Now().Add(c.keep + time.Second).Truncate(time.Second)
	err := c.write(ctx, Key{Digest: digest}, digest.String(), binding, view, until)
	if err != nil || !c.store.keepsPromises(ctx) {
		return time.Time{}, err
	}
	return until, nil
}

// PutCopy keeps a view that can be made again. It never displaces a stored view, and may go at any time.
func (c *Cache) PutCopy(ctx context.Context, digest schemas.Digest, binding schemas.Binding, view []byte) error {
	return c.write(ctx, Key{Digest: digest}, digest.String()+copySuffix, binding, view, time.Time{})
}

func (c *Cache) write(ctx context.Context, key Key, name string, binding schemas.Binding, body []byte, until time.Time) error {
	if ctx.Value(noStore{}) != nil {
		return schemas.Errorf(schemas.CodeBadRequest, "a request that says no-store cannot store anything")
	}
	if isView(name) && schemas.Sum(binding, body) != key.Digest {
		return schemas.Errorf(schemas.CodeWrongDigest, "the view does not have the digest %s", key.Digest)
	}
	return explain(c.store.put(ctx, name, pack(name, binding, body), until))
}

type noStore struct{}

// WithoutStoring returns a context under which a cache refuses every write.
func WithoutStoring(ctx context.Context) context.Context {
	return context.WithValue(ctx, noStore{}, true)
}

// Delete removes a view, with its projections and the texts that showed it. It takes digits as [Cache.Complete] does.
func (c *Cache) Delete(ctx context.Context, digits string) error {
	if _, err := c.Complete(ctx, digits); err != nil && schemas.CodeOf(err) != schemas.CodeUnknownView {
		return err
	}
	found, err := c.store.remove(ctx, strings.ToLower(digits))
	if err == nil && !found {
		return miss(digits)
	}
	return explain(err)
}

// GetOptions bounds a read. The zero value serves for all but a delta.
type GetOptions struct {
	// Limits, Dictionaries and Base serve to replay a projection.
	Dictionaries []*schemas.Dictionary
	Limits       schemas.Limits
	Base         []byte
	// Alloc, if not nil, provides the memory that the entry is read into, or refuses with a [*schemas.Error].
	Alloc func(size int) ([]byte, error)
}

// Get returns a view that has the key's digest, or a projection that replays to such a view.
func (c *Cache) Get(ctx context.Context, key Key, opts GetOptions) (Entry, error) {
	if opts.Alloc == nil {
		opts.Alloc = func(size int) ([]byte, error) { return make([]byte, size), nil }
	}
	name := key.name()
	data, err := c.store.get(ctx, name, opts.Alloc)
	if errors.Is(err, fs.ErrNotExist) && isStored(name) {
		name += copySuffix
		data, err = c.store.get(ctx, name, opts.Alloc)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Entry{}, miss(key.Digest.String())
	}
	if err != nil {
		return Entry{}, explain(err)
	}
	entry, sound := c.checker.check(key.Digest, name, data, opts)
	if !sound {
		return Entry{}, schemas.Errorf(schemas.CodeUnknownView, "the cache's copy of %s is damaged; store the view again", key.Digest)
	}
	return entry, nil
}

// Complete returns the digest that is given as 64 hex digits, or that of the
// one stored view that starts with 32.
func (c *Cache) Complete(ctx context.Context, digits string) (digest schemas.Digest, err error) {
	raw, err := hex.DecodeString(digits)
	switch {
	case err == nil && len(raw) == len(digest):
		return schemas.Digest(raw), nil
	case err != nil || len(raw) != len(digest)/2:
		return digest, schemas.Errorf(schemas.CodeBadDigest, "%.80q is not a digest of 64 hex digits, or its first 32", digits)
	}
	half := strings.ToLower(digits)
	names, err := c.store.digests(ctx, half)
	switch {
	case err != nil:
		return digest, explain(err)
	case len(names) > 1:
		return digest, schemas.Errorf(schemas.CodeBadDigest, "several views start with %s; give all 64 digits", half)
	case len(names) == 0 || !strings.HasPrefix(names[0], half) || digest.UnmarshalText([]byte(names[0])) != nil:
		return digest, miss(half)
	}
	return digest, nil
}

func miss(digits string) error {
	return schemas.Errorf(schemas.CodeUnknownView, "the cache has no view %s", digits)
}

// explain gives a code to a store's error, which may be nil.
func explain(err error) error {
	switch {
	case err == nil || schemas.CodeOf(err) != "":
		return err
	case isDiskFull(err):
		return schemas.Errorf(schemas.CodeCacheFull, "the cache's disk is full: %v", err)
	}
	return schemas.Errorf(schemas.CodeCacheDown, "the cache cannot be used: %v", err)
}
