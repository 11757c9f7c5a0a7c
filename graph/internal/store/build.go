package store

import (
	"fmt"
	"os"
	"runtime"
	"sync"
)

// ThisBuild tells builds of this program apart, for use in keys. Between releases a producer's
// version stands still while its code changes.
var ThisBuild = sync.OnceValue(func() string {
	build := runtime.Version()
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			build += fmt.Sprintf(" %d %d", info.Size(), info.ModTime().UnixNano())
		}
	}
	return build
})
