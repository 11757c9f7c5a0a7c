package measure

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/pith/pith/bench/internal/result"
	"github.com/pith/pith/schemas"
)

func versions() result.Versions {
	const pith = "github.com/pith/pith"
	measured := []string{"github.com/andybalholm/brotli", "github.com/fxamacker/cbor/v2", "github.com/klauspost/compress"}
	format := max(schemas.Text.NewestWritten(), schemas.Binary.NewestWritten())
	v := result.Versions{Pith: "(devel)", Format: format, Go: runtime.Version(), Libraries: map[string]string{}}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return v
	}
	for _, module := range append(info.Deps, &info.Main) {
		version := cmp.Or(cmp.Or(module.Replace, module).Version, "(devel)")
		if module.Path == pith {
			v.Pith = version
		} else if slices.Contains(measured, module.Path) {
			v.Libraries[module.Path] = version
		}
	}
	return v
}

func hardware() result.Hardware {
	cpu := cmp.Or(strings.Join(strings.Fields(cpuName()), " "), "unknown CPU")
	return result.Hardware{OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: cpu, Cores: runtime.NumCPU()}
}
