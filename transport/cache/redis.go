package cache

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/pith/pith/schemas"
)

const (
	entryPrefix = "pith:1:entry:"
	// halfPrefix starts the key that lists the digests with some first 32 digits.
	halfPrefix = "pith:1:half:"
	healthKey  = "pith:1:health"
	// Only what can be made again expires, so Redis's volatile policies evict no stored view.
	projectionLife = 24 * time.Hour
	// chunkBytes is how much of an entry is read before its memory has been granted.
	chunkBytes = 256 << 10
	// hangPause is how long calls fail at once after one has timed out, so that a hung Redis does not hold up every request.
	hangPause = time.Second
)

type redisStore struct {
	client *redis.Client
	hung   atomic.Pointer[hang]
}

type hang struct {
	err   error
	until time.Time
}

func openRedis(location string) (*redisStore, error) {
	options, err := redis.ParseURL(location)
	scheme, _, _ := strings.Cut(location, "://")
	if err != nil || !slices.Contains([]string{"redis", "rediss", "unix"}, strings.ToLower(scheme)) {
		// The library's error may quote the password.
		return nil, schemas.Errorf(schemas.CodeBadURL, "this is no URL such as redis://:PASSWORD@HOST:PORT/DB, "+
			"rediss://HOST or unix:///SOCKET, or it has an unknown option; for a folder of such a name, write ./ before it")
	}
	options.DialTimeout = cmp.Or(options.DialTimeout, time.Second)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, 2*time.Second)
	options.MaxRetries = cmp.Or(options.MaxRetries, -1)
	options.DialerRetries = 1
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return &redisStore{client: redis.NewClient(options)}, nil
}

// call runs commands, and gives their error a code.
func (r *redisStore) call(ctx context.Context, commands func() error) error {
	if hung := r.hung.Load(); hung != nil && time.Now().Before(hung.until) {
		return hung.err
	}
	err := commands()
	switch {
	case err == nil:
		return nil
	case redis.HasErrorPrefix(err, "WRONGTYPE"):
		return fs.ErrNotExist
	case redis.HasErrorPrefix(err, "OOM"):
		return schemas.Errorf(schemas.CodeCacheFull, "Redis is full: %v", err)
	}
	down := schemas.Errorf(schemas.CodeCacheDown, "Redis cannot be used: %v", err)
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() && ctx.Err() == nil {
		r.hung.Store(&hang{down, time.Now().Add(hangPause)})
	}
	return down
}

func (r *redisStore) get(ctx context.Context, name string, alloc func(int) ([]byte, error)) ([]byte, error) {
	key := entryPrefix + name
	var chunk string
	var size int64
	err := r.call(ctx, func() (err error) {
		chunk, err = r.client.GetRange(ctx, key, 0, chunkBytes-1).Result()
		if size = int64(len(chunk)); size == chunkBytes {
			size, err = r.client.StrLen(ctx, key).Result()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if size == 0 || size > maxEntry {
		return nil, fs.ErrNotExist
	}
	data, err := alloc(int(size))
	if err != nil {
		return nil, err
	}
	for done := copy(data, chunk); done < len(data); done += copy(data[done:], chunk) {
		err := r.call(ctx, func() (err error) {
			chunk, err = r.client.GetRange(ctx, key, int64(done), int64(done)+4*chunkBytes-1).Result()
			return err
		})
		if err != nil {
			return nil, err
		}
		if chunk == "" {
			return nil, fs.ErrNotExist
		}
	}
	return data, nil
}

func (r *redisStore) put(ctx context.Context, name string, data []byte, _ time.Time) error {
	return r.call(ctx, func() error {
		if !isView(name) {
			return r.client.Set(ctx, entryPrefix+name, data, projectionLife).Err()
		}
		half, digest, suffix := name[:halfDigits], name[:2*halfDigits], name[2*halfDigits:]
		known, err := r.listed(ctx, half, suffix)
		if err != nil {
			return err
		}
		if !slices.Contains(known, digest) {
			known = append(known, digest)
		}
		list := strings.Join(known, " ")
		if isStored(name) {
			return r.client.MSet(ctx, entryPrefix+name, data, halfPrefix+half, list).Err()
		}
		if err := r.client.Set(ctx, entryPrefix+name, data, projectionLife).Err(); err != nil {
			return err
		}
		return r.client.Set(ctx, halfPrefix+half+suffix, list, projectionLife).Err()
	})
}

func (r *redisStore) keepsPromises(ctx context.Context) bool {
	info := r.client.InfoMap(ctx, "memory")
	isBounded := info.Item("Memory", "maxmemory") != "0"
	return info.Err() == nil && (!isBounded || !strings.HasPrefix(info.Item("Memory", "maxmemory_policy"), "allkeys"))
}

// listed returns the digests under a half, less those whose view is gone. Copies, with their suffix, have their own list.
func (r *redisStore) listed(ctx context.Context, half, suffix string) (digests []string, err error) {
	list, err := r.client.GetRange(ctx, halfPrefix+half+suffix, 0, 1023).Result()
	if err != nil && !redis.HasErrorPrefix(err, "WRONGTYPE") {
		return nil, err
	}
	for digest := range strings.FieldsSeq(list) {
		if !strings.HasPrefix(digest, half) {
			continue
		}
		if count, err := r.client.Exists(ctx, entryPrefix+digest+suffix).Result(); err != nil {
			return nil, err
		} else if count > 0 {
			digests = append(digests, digest)
		}
	}
	return digests, nil
}

func (r *redisStore) digests(ctx context.Context, half string) (digests []string, err error) {
	err = r.call(ctx, func() error {
		for _, suffix := range []string{"", copySuffix} {
			listed, err := r.listed(ctx, half, suffix)
			if err != nil {
				return err
			}
			digests = append(digests, listed...)
		}
		return nil
	})
	slices.Sort(digests)
	return slices.Compact(digests), err
}

// remove scans, since a list of a view's projections could be evicted before they are.
func (r *redisStore) remove(ctx context.Context, digest string) (found bool, err error) {
	err = r.call(ctx, func() error {
		keys := r.client.Scan(ctx, 0, entryPrefix+digest+"*", 10_000).Iterator()
		for key := range keys.Vals(ctx) {
			found = true
			if err := r.client.Del(ctx, key).Err(); err != nil {
				return err
			}
		}
		if err := keys.Err(); err != nil {
			return err
		}
		half := digest[:halfDigits]
		others, err := r.listed(ctx, half, "")
		if err != nil || len(others) > 0 {
			return err
		}
		return r.client.Del(ctx, halfPrefix+half).Err()
	})
	return found, err
}

func (*redisStore) evictions() Evictions { return Evictions{} }

// ping writes, since a replica answers PING and stores nothing.
func (r *redisStore) ping(ctx context.Context) error {
	return r.call(ctx, func() error { return r.client.Set(ctx, healthKey, 1, time.Minute).Err() })
}

func (r *redisStore) close() error { return r.client.Close() }
