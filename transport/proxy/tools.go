package proxy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/transport/internal/paging"
)

// rewriteList adds pith_more, and takes outputSchema from each tool whose results may
// change: a client that has seen one refuses a result without structuredContent.
func (s *session) rewriteList(noted request, result *splice.Container) {
	tools := result.Array("tools")
	if !tools.Valid() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range tools.Items {
		tool := splice.Object(tools.Items[i].Value)
		if !tool.Valid() {
			continue
		}
		name := tool.Text("name")
		s.serverPages = s.serverPages || name == paging.ToolName
		s.widgets[name] = s.mayBeWidget(name) && namesInterface(tool.Object("_meta"))
		if !s.widgets[name] && !s.opts.rule().Always(name) && !s.opts.KeepStructured {
			tool.Remove("outputSchema")
			tools.Items[i].Value = tool.Join()
		}
	}
	if noted.isFirstPage && !s.serverPages {
		tools.Append(fmt.Appendf(nil, `{"name":%q,"description":%q,"inputSchema":%s,"annotations":{"readOnlyHint":true,"openWorldHint":false}}`,
			paging.ToolName, paging.ToolDescription, paging.ToolInputSchema))
	}
	result.Set("tools", tools.Join())
}

// mayBeWidget reports whether no pattern decides for a tool.
func (s *session) mayBeWidget(tool string) bool {
	_, decided := s.opts.rule().Overrules(tool)
	return !decided
}

// namesInterface reports whether the _meta of a tool or result ties it to a user
// interface, as MCP Apps, its first draft or OpenAI's Apps SDK spell that.
func namesInterface(meta *splice.Container) bool {
	ui := meta.Object("ui")
	isForApp := slices.ContainsFunc(ui.Array("visibility").Items, func(item splice.Item) bool {
		return string(splice.Unquote(item.Value)) == "app"
	})
	return ui.Has("resourceUri") || isForApp || meta.Has("ui/resourceUri") ||
		meta.Has("openai/outputTemplate") || string(meta.Get("openai/widgetAccessible")) == "true"
}

// isForWidget reports whether code in a user interface reads a result.
func (s *session) isForWidget(tool string, result, blocks *splice.Container) bool {
	s.mu.Lock()
	listed := s.widgets[tool]
	s.mu.Unlock()
	// MCP-UI puts the interface into the result itself.
	embeds := func(item splice.Item) bool {
		block := splice.Object(item.Value)
		return strings.HasPrefix(block.Object("resource").Text("uri"), "ui://") || strings.HasPrefix(block.Text("uri"), "ui://")
	}
	return listed || s.mayBeWidget(tool) && (namesInterface(result.Object("_meta")) || slices.ContainsFunc(blocks.Items, embeds))
}
