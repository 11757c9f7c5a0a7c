package tokens

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"testing"
)

func TestWindowsCountAsOneMergeDoes(t *testing.T) {
	m := &merger{words: load(t, Default).words}
	random := rand.New(rand.NewPCG(3, 4))
	outcomes := map[bool]int{}
	for _, alphabet := range []string{"a", "ab", "etaoinshr", " \n", "-=", "订单"} {
		letters := []rune(alphabet)
		for range 200 {
			var piece []byte
			for range 60 {
				piece = append(piece, bytes.Repeat([]byte(string(letters[random.IntN(len(letters))])), 1+random.IntN(4))...)
			}
			// Windows this small often fail to fit, and must say so.
			window := 8 + random.IntN(100)
			got, exact := m.joinInWindows(piece, window)
			outcomes[exact]++
			if want := m.join(piece); exact && got != want {
				t.Fatalf("%q has %d tokens, and %d in windows of %d", piece, want, got, window)
			}
		}
	}
	if outcomes[true] < 100 || outcomes[false] == 0 {
		t.Errorf("exact or not: %v", outcomes)
	}
}

func TestALongWordTakesLittleMemory(t *testing.T) {
	counter, word := load(t, Default), bytes.Repeat([]byte("a"), 4<<20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	count := counter.Count(word)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; count != len(word)/8 || allocated > 1<<20 {
		t.Errorf("%d tokens took %d bytes", count, allocated)
	}
}
