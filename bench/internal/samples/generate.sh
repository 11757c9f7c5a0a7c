#!/bin/sh
# Makes the samples from this repository. Run it from the root, with pith on the PATH.
set -eu
out=bench/internal/samples/data

pith project ./... --root replay.Decode --budget 6000 -e json >$out/task-context.json
pith graph ./graph/logic/internal/bdd >$out/go-graph.json
pith graph docs/layout.md >$out/spec-graph.json
pith search --json --limit 40 'decode a frame' ./... >$out/search-result.json
go list -json=ImportPath,Name,Doc,GoFiles,Imports,TestGoFiles,TestImports ./... >$out/go-list.json
go test -count=1 -json ./graph/logic ./internal/input -run 'Test' | head -n 200 >$out/go-test.jsonl
git ls-tree -r -l HEAD codec replay | awk '
	{ printf "%s\n  {\"path\": \"%s\", \"mode\": \"%s\", \"type\": \"%s\", \"sha\": \"%s\", \"size\": %d}", (NR > 1 ? "," : "["), $5, $1, $2, $3, $4 }
	END { print "\n]" }' >$out/file-table.json
cp examples/data/orders.json $out/orders.json
