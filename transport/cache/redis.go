package cache

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net"
	"net/url"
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
	// Only projections expire, so Redis's volatile policies evict them and no view.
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
	if _, quotesURL := errors.AsType[*url.Error](err); quotesURL {
		return nil, errors.New("its URL is malformed") // and may hold a password
	}
	if err != nil {
		return nil, err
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

// renew leaves all to put, which costs no more than reading the entry to compare it.
func (r *redisStore) renew(context.Context, string, []byte) error { return fs.ErrNotExist }

func (r *redisStore) put(ctx context.Context, name string, data []byte) error {
	return r.call(ctx, func() error {
		if !isView(name) {
			return r.client.Set(ctx, entryPrefix+name, data, projectionLife).Err()
		}
		known, err := r.listed(ctx, name[:32])
		if err != nil {
			return err
		}
		if !slices.Contains(known, name) {
			known = append(known, name)
		}
		return r.client.MSet(ctx, entryPrefix+name, data, halfPrefix+name[:32], strings.Join(known, " ")).Err()
	})
}

// listed returns the digests under a half, less those whose view is gone.
func (r *redisStore) listed(ctx context.Context, half string) (names []string, err error) {
	list, err := r.client.GetRange(ctx, halfPrefix+half, 0, 1023).Result()
	if err != nil && !redis.HasErrorPrefix(err, "WRONGTYPE") {
		return nil, err
	}
	for name := range strings.FieldsSeq(list) {
		if !strings.HasPrefix(name, half) {
			continue
		}
		if count, err := r.client.Exists(ctx, entryPrefix+name).Result(); err != nil {
			return nil, err
		} else if count > 0 {
			names = append(names, name)
		}
	}
	return names, nil
}

func (r *redisStore) views(ctx context.Context, half string) (names []string, err error) {
	err = r.call(ctx, func() (err error) {
		names, err = r.listed(ctx, half)
		return err
	})
	return names, err
}

func (r *redisStore) ping(ctx context.Context) error {
	return r.call(ctx, func() error { return r.client.Ping(ctx).Err() })
}

func (r *redisStore) close() error { return r.client.Close() }
