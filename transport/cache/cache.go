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
	"strings"

	"github.com/pith/pith/schemas"
)

// Options configures a cache.
type Options struct {
	// MaxBytes bounds a folder: 1 GiB if zero. Redis has its own maxmemory.
	MaxBytes int64
}

// Cache is safe for concurrent use. Its own errors have the codes
// [schemas.CodeUnknownView] for a miss, [schemas.CodeCacheFull] and [schemas.CodeCacheDown].
type Cache struct {
	store   store
	checker *checker
}

// store holds bytes by name. A view's name is its digest in hex. A projection's adds a dot and a hash of its form.
type store interface {
	// get returns fs.ErrNotExist if there is no such entry.
	get(ctx context.Context, name string, alloc func(int) ([]byte, error)) ([]byte, error)
	put(ctx context.Context, name string, data []byte) error
	// renew makes an entry that is there as safe as put would, or returns fs.ErrNotExist.
	renew(ctx context.Context, name string, data []byte) error
	// views lists the names of views that start with 32 hex digits.
	views(ctx context.Context, half string) ([]string, error)
	ping(ctx context.Context) error
	close() error
}

// Open opens a folder, which it creates if need be, or a redis://, rediss:// or
// unix:// URL. Redis need not be up yet.
func Open(location string, opts Options) (*Cache, error) {
	var s store
	var err error
	if strings.Contains(location, "://") {
		s, err = openRedis(location)
	} else {
		s, err = openFolder(location, cmp.Or(opts.MaxBytes, 1<<30))
	}
	if err != nil {
		return nil, explain(err)
	}
	return &Cache{store: s, checker: newChecker()}, nil
}

// Close releases the connections to Redis.
func (c *Cache) Close() error { return c.store.close() }

// Ping returns an error if the cache cannot be reached.
func (c *Cache) Ping(ctx context.Context) error { return explain(c.store.ping(ctx)) }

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

func isView(name string) bool { return !strings.Contains(name, ".") }

// Entry is a view or a projection that has been checked.
type Entry struct {
	Binding schemas.Binding
	Body    []byte
	// Hash is the plain SHA-256 of a projection, and zero for a view.
	Hash [sha256.Size]byte
}

// Put stores the view or the projection that key names. Once it has returned
// for a view in a folder, that view is on the disk.
func (c *Cache) Put(ctx context.Context, key Key, binding schemas.Binding, body []byte) error {
	name := key.name()
	if isView(name) && schemas.Sum(binding, body) != key.Digest {
		return schemas.Errorf(schemas.CodeWrongDigest, "the view does not have the digest %s", name)
	}
	return c.write(ctx, name, pack(name, binding, body))
}

func (c *Cache) write(ctx context.Context, name string, data []byte) error {
	if c.store.renew(ctx, name, data) == nil {
		return nil
	}
	return explain(c.store.put(ctx, name, data))
}

// GetOptions bounds a read. The zero value serves for all but a delta.
type GetOptions struct {
	// Limits and Base serve to replay a projection.
	Limits schemas.Limits
	Base   []byte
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
	names, err := c.store.views(ctx, half)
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
