package proxy

import "regexp"

func sealsIn(text []byte) [][]byte { return regexp.MustCompile(`pith1 [0-9a-f]{32}`).FindAll(text, -1) }
