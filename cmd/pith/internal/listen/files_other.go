//go:build !unix

package listen

func connectionLimit() int { return mostConnections }
