package main

import "testing"

func TestSizeFlag(t *testing.T) {
	const refused = 0
	for text, want := range map[string]int{
		"1": 1, "12B": 12, "2k": 2048, "2kB": 2000, "3 MiB": 3 << 20, "5MB": 5e6, "1GiB": 1 << 30, "1073741824": 1 << 30,
		"1073741825": refused, "2GB": refused, "0": refused, "-1": refused, "": refused, "MiB": refused, "1.5MB": refused,
		"1TB": refused, "9007199254740993GiB": refused, "99999999999999999999": refused,
	} {
		got := refused
		err := limit{&got, 1 << 30, true}.Set(text)
		if got != want || (err != nil) != (want == refused) {
			t.Errorf("%q gives %d, %v; want %d", text, got, err, want)
		}
	}
}
