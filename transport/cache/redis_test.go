package cache

import (
	"net"
	"strings"
	"testing"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/redistest"
)

func TestRedisEvictsProjectionsAndThenRefuses(t *testing.T) {
	server := redistest.New(t)
	must(t, server.Client.ConfigSet(t.Context(), "maxmemory-policy", "volatile-lru").Err())
	must(t, server.Client.ConfigSet(t.Context(), "maxmemory", "3mb").Err())
	c := open(t, server.URL, 0)
	first, view := sample(0, 100_000)
	projection := Key{first.Digest, "text"}
	must(t, c.Put(t.Context(), projection, binding, view))
	var stored []Key
	var err error
	for n := 0; n < 100 && err == nil; n++ {
		key, view := sample(n, 100_000)
		if err = c.Put(t.Context(), key, binding, view); err == nil {
			stored = append(stored, key)
		}
	}
	wantCode(t, err, schemas.CodeCacheFull)
	if len(stored) == 0 || server.Client.Exists(t.Context(), entryPrefix+projection.name()).Val() != 0 {
		t.Errorf("%d views were stored, or the projection was kept", len(stored))
	}
	for _, key := range stored {
		_, err := c.Get(t.Context(), key, GetOptions{})
		must(t, err)
	}
}

func TestRedisKeyOfAnotherTypeIsAMiss(t *testing.T) {
	server := redistest.New(t)
	c := open(t, server.URL, 0)
	key, view := sample(0, 0)
	must(t, server.Client.LPush(t.Context(), entryPrefix+key.name(), "x").Err())
	must(t, server.Client.LPush(t.Context(), halfPrefix+key.name()[:32], "x").Err())
	_, err := c.Get(t.Context(), key, GetOptions{})
	wantCode(t, err, schemas.CodeUnknownView)
	must(t, c.Put(t.Context(), key, binding, view))
	_, err = c.Get(t.Context(), key, GetOptions{})
	must(t, err)
}

func TestHungRedisIsNotWaitedForTwice(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	c := open(t, "redis://"+silent.Addr().String()+"?read_timeout=50ms", 0)
	wantCode(t, c.Ping(t.Context()), schemas.CodeCacheDown)
	wantCode(t, c.store.(*redisStore).call(t.Context(), func() error { return nil }), schemas.CodeCacheDown)
}

func TestBadURLKeepsItsPassword(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, url := range []string{
		"redis://:hunter2@[bad", "memcached://:hunter2@127.0.0.1:1", "redis:/:hunter2@host", "redis:hunter2@host",
		"redis//:hunter2@host", ":hunter2@host:6379", " REDIS:/:hunter2@host", "redis://host/hunter2",
	} {
		if _, err := Open(url, Options{}); schemas.CodeOf(err) != schemas.CodeBadURL || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
	for _, folder := range []string{"redis", "./redis:1", `C:\cache`, "/home/a@b/cache"} {
		if IsURL(folder) {
			t.Errorf("%s is taken for a URL", folder)
		}
	}
}

func TestRedisPromisesOnlyWhatItsSettingsAllow(t *testing.T) {
	server := redistest.New(t)
	c := open(t, server.URL, 0)
	key, view := sample(0, 0)
	must(t, server.Client.ConfigSet(t.Context(), "maxmemory", "100mb").Err())
	for policy, promises := range map[string]bool{"volatile-lru": true, "noeviction": true, "allkeys-lru": false} {
		must(t, server.Client.ConfigSet(t.Context(), "maxmemory-policy", policy).Err())
		if until, err := c.Store(t.Context(), key.Digest, binding, view); err != nil || until.IsZero() == promises {
			t.Errorf("%s: kept until %v, %v", policy, until, err)
		}
	}
	must(t, c.Ping(t.Context()))
	must(t, server.Client.ConfigSet(t.Context(), "min-replicas-to-write", "1").Err())
	wantCode(t, c.Ping(t.Context()), schemas.CodeCacheDown)
}
