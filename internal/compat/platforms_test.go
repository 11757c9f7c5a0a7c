package compat

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Checking types from source finds what would not build, in a small part of the
// time that compiling the standard library for another platform takes.
func TestOtherPlatforms(t *testing.T) {
	platforms := strings.Fields(os.Getenv("PITH_TEST_PLATFORMS"))
	if len(platforms) == 0 {
		t.Skip("PITH_TEST_PLATFORMS names none, such as windows/amd64")
	}
	for _, platform := range platforms {
		t.Run(platform, func(t *testing.T) {
			goos, goarch, _ := strings.Cut(platform, "/")
			loaded, err := packages.Load(&packages.Config{
				Context: t.Context(),
				Dir:     root,
				Env:     append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"),
				Mode:    packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesSizes,
			}, "./...")
			must(t, err)
			if len(loaded) == 0 {
				t.Fatal("no package was loaded")
			}
			for p := range packages.Postorder(loaded) {
				for _, fault := range p.Errors {
					t.Error(fault)
				}
			}
		})
	}
}
