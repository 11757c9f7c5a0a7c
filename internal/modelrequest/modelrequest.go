// Package modelrequest finds the results of tools in a request to a model, in the
// shapes of OpenAI's Chat Completions and Responses and of Anthropic's Messages.
package modelrequest

import (
	"bytes"
	"cmp"

	"github.com/pith/pith/internal/splice"
	"github.com/pith/pith/schemas"
)

// Call is what a request says of the call that a result answers.
type Call struct {
	ID, Tool string
	// Arguments are JSON, or the free text of a custom tool.
	Arguments []byte
	// IsFromProgram says that code made the call and reads the result, not the model.
	IsFromProgram bool
	// IsElsewhere says that the call is in a history that the provider keeps.
	IsElsewhere bool
}

// Rewrite returns a request in which each text of a tool's result is what replace
// makes of it, in the order of the request. Every other byte stays. The request must be JSON.
func Rewrite(request []byte, replace func(call Call, text []byte) []byte) ([]byte, error) {
	w := walker{replace: replace, calls: map[string]Call{}}
	if list := splice.Array(request); list.Valid() {
		for i, item := range list.Items {
			if message := splice.Object(item.Value); !message.Has("role") && !message.Has("type") {
				return nil, schemas.Errorf(schemas.CodeNotMessages, "this is no list of messages: /%d has neither a role nor a type", i)
			}
		}
		return w.checked(w.messages(list))
	}
	body := splice.Object(request)
	w.hasStoredHistory = body.Has("previous_response_id") || body.Has("conversation")
	for _, name := range []string{"messages", "input"} {
		if list := body.Array(name); list.Valid() {
			body.Set(name, w.messages(list))
			return w.checked(body.Join())
		}
	}
	if splice.Unquote(body.Get("input")) != nil || body.Has("prompt") || w.hasStoredHistory {
		return request, nil
	}
	return nil, schemas.Errorf(schemas.CodeNotMessages, "give one request with a list named messages or input, or such a list alone")
}

type walker struct {
	replace func(Call, []byte) []byte
	// calls has the latest call of each ID. One of the older kind, which has none, is under "".
	calls            map[string]Call
	hasStoredHistory bool
	// hasOtherForm says that a result is in the form of Vercel's AI SDK, of Bedrock's Converse or of Gemini.
	hasOtherForm bool
}

func (w *walker) checked(request []byte) ([]byte, error) {
	if w.hasOtherForm {
		return nil, schemas.Errorf(schemas.CodeNotMessages, "the tool results are in neither OpenAI's nor Anthropic's form; pass each through a conversation")
	}
	return request, nil
}

func (w *walker) messages(list *splice.Container) []byte {
	for i := range list.Items {
		if message := splice.Object(list.Items[i].Value); message.Valid() {
			w.chatMessage(message)
			w.responsesItem(message)
			w.anthropicMessage(message)
			list.Items[i].Value = message.Join()
		}
	}
	return list.Join()
}

func (w *walker) chatMessage(message *splice.Container) {
	for _, item := range message.Array("tool_calls").Items {
		call := splice.Object(item.Value)
		if custom := call.Object("custom"); custom.Valid() {
			w.note(call.Text("id"), custom, "input")
		} else {
			w.note(call.Text("id"), call.Object("function"), "arguments")
		}
	}
	if call := message.Object("function_call"); call.Valid() {
		w.note("", call, "arguments")
	}
	if role := message.Text("role"); role == "tool" || role == "function" {
		w.content(w.callOf(message, "tool_call_id"), message, "content")
	}
}

func (w *walker) responsesItem(item *splice.Container) {
	switch item.Text("type") {
	case "function_call":
		w.note(item.Text("call_id"), item, "arguments")
	case "custom_tool_call":
		w.note(item.Text("call_id"), item, "input")
	case "shell_call":
		w.calls[item.Text("call_id")] = Call{Tool: "shell", Arguments: item.Get("action"), IsFromProgram: isFromProgram(item)}
	case "function_call_output", "custom_tool_call_output":
		w.content(w.responsesCall(item), item, "output")
	case "shell_call_output":
		call := w.responsesCall(item)
		eachObject(item, "output", func(output *splice.Container) { w.text(call, output, "stdout") })
	}
}

// responsesCall knows that a list of items may be only the new ones, also where no request around it says so.
func (w *walker) responsesCall(result *splice.Container) Call {
	call := w.callOf(result, "call_id")
	_, found := w.calls[call.ID]
	call.IsElsewhere = !found
	return call
}

func (w *walker) anthropicMessage(message *splice.Container) {
	eachObject(message, "content", func(block *splice.Container) {
		switch block.Text("type") {
		case "tool_use":
			w.note(block.Text("id"), block, "input")
		case "tool_result":
			w.content(w.callOf(block, "tool_use_id"), block, "content")
		}
		w.hasOtherForm = w.hasOtherForm || block.Text("type") == "tool-result" || block.Has("toolResult")
	})
	eachObject(message, "parts", func(part *splice.Container) {
		w.hasOtherForm = w.hasOtherForm || part.Has("functionResponse") || part.Has("function_response")
	})
}

// note keeps a call, whose arguments are the named member, or its content if that is a string.
func (w *walker) note(id string, call *splice.Container, member string) {
	arguments := call.Get(member)
	if text := splice.Unquote(arguments); text != nil {
		arguments = text
	}
	w.calls[id] = Call{Tool: call.Text("name"), Arguments: arguments, IsFromProgram: isFromProgram(call)}
}

func isFromProgram(item *splice.Container) bool {
	return cmp.Or(item.Object("caller").Text("type"), "direct") != "direct"
}

func (w *walker) callOf(result *splice.Container, idMember string) Call {
	id := result.Text(idMember)
	call, found := w.calls[id]
	call.ID, call.Tool = id, cmp.Or(call.Tool, result.Text("name"))
	call.IsFromProgram = call.IsFromProgram || isFromProgram(result)
	call.IsElsewhere = !found && w.hasStoredHistory
	return call
}

// content rewrites a member that is a string or a list of parts.
func (w *walker) content(call Call, result *splice.Container, member string) {
	w.text(call, result, member)
	eachObject(result, member, func(part *splice.Container) {
		if kind := part.Text("type"); kind == "text" || kind == "input_text" {
			w.text(call, part, "text")
		}
	})
}

func (w *walker) text(call Call, holder *splice.Container, member string) {
	text := splice.Unquote(holder.Get(member))
	if text == nil {
		return
	}
	if replaced := w.replace(call, text); !bytes.Equal(replaced, text) {
		holder.Set(member, splice.Quote(replaced))
	}
}

// eachObject lets visit change the objects in a member that is an array.
func eachObject(holder *splice.Container, member string, visit func(*splice.Container)) {
	list := holder.Array(member)
	for i := range list.Items {
		if object := splice.Object(list.Items[i].Value); object.Valid() {
			visit(object)
			list.Items[i].Value = object.Join()
		}
	}
	if list.Valid() {
		holder.Set(member, list.Join())
	}
}
