//go:build wasip1

// Command wasm is the engine of the npm package. src/engine.ts calls its exports.
package main

import (
	"runtime/debug"
	"unsafe"

	"github.com/pith/pith/internal/bridge"
)

var (
	session = bridge.NewSession()
	// These stay reachable while JavaScript writes or reads them.
	call, header, payload []byte
	places                [4]uint32
)

// With one thread, a collection stops the caller, and the heap is small.
func init() { debug.SetGCPercent(300) }

func main() {}

func address(data []byte) uint32 { return uint32(uintptr(unsafe.Pointer(unsafe.SliceData(data)))) }

// Reserve returns room for a call's header, followed by its payload.
//
//go:wasmexport reserve
func Reserve(size uint32) uint32 {
	call = make([]byte, size)
	return address(call)
}

// Answer returns the address and the length of the answer's header, and then of its payload.
//
//go:wasmexport answer
func Answer(headerSize uint32) *[4]uint32 {
	header, payload = session.Answer(call[:headerSize], call[headerSize:])
	call, places = nil, [4]uint32{address(header), uint32(len(header)), address(payload), uint32(len(payload))}
	return &places
}
