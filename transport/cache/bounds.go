package cache

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	claimPeriod = time.Minute
	// A claim this old was left by a process that died.
	claimLife = 5 * claimPeriod
)

// boundClaim tells the other users of a folder which bound this one has. It is an
// empty file named by that bound, and is renewed for as long as the cache is open.
type boundClaim struct {
	path    string
	release func()
}

func claimBound(dir string, maxBytes int64) *boundClaim {
	c := &boundClaim{path: filepath.Join(dir, fmt.Sprintf("%d-%s", maxBytes, rand.Text()))}
	c.renew()
	stop, stopped := make(chan struct{}), make(chan struct{})
	c.release = sync.OnceFunc(func() {
		close(stop)
		<-stopped
		_ = os.Remove(c.path)
	})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-time.After(claimPeriod):
				c.renew()
			case <-stop:
				return
			}
		}
	}()
	return c
}

// renew may fail, as on a full disk. The promised times still protect our views then.
func (c *boundClaim) renew() {
	_ = os.Mkdir(filepath.Dir(c.path), 0o700)
	_ = os.WriteFile(c.path, nil, 0o600)
	_ = os.Chtimes(c.path, time.Time{}, time.Now())
}

// largest returns the largest bound that a live process has claimed, and sweeps up the claims of dead ones.
func (c *boundClaim) largest() (largest int64) {
	dir := filepath.Dir(c.path)
	claims, _ := os.ReadDir(dir)
	for _, claim := range claims {
		digits, _, _ := strings.Cut(claim.Name(), "-")
		bound, foreign := strconv.ParseInt(digits, 10, 64)
		info, gone := claim.Info()
		switch {
		case foreign != nil || gone != nil || info.Size() > 0:
		case time.Since(info.ModTime()) > claimLife:
			_ = os.Remove(filepath.Join(dir, claim.Name()))
		default:
			largest = max(largest, bound)
		}
	}
	return largest
}
