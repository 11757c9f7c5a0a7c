//go:build !unix

package proxy

import "os"

// The console sends Ctrl-C to the server too; catching it lets the proxy wait for the server's status.
func passedSignals() []os.Signal { return []os.Signal{os.Interrupt} }
