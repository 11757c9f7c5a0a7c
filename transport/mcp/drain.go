package mcp

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const drainTime = 10 * time.Second

// draining holds back the end of the input until the requests before it are
// answered. The SDK would drop them, so a file piped in would get no results.
type draining struct {
	sdk.Connection
	transport sdk.Transport

	mu       sync.Mutex
	open     map[jsonrpc.ID]bool
	answered chan struct{}
}

func (d *draining) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	d.open, d.answered = map[jsonrpc.ID]bool{}, make(chan struct{}, 1)
	d.Connection, err = d.transport.Connect(ctx)
	return d, err
}

func (d *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := d.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		d.mu.Lock()
		d.open[request.ID] = true
		d.mu.Unlock()
	}
	if errors.Is(err, io.EOF) {
		for limit := time.After(drainTime); !d.isIdle(); {
			select {
			case <-d.answered:
			case <-limit:
				return nil, err
			case <-ctx.Done():
				return nil, err
			}
		}
	}
	return message, err
}

func (d *draining) Write(ctx context.Context, message jsonrpc.Message) error {
	err := d.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		d.mu.Lock()
		delete(d.open, response.ID)
		d.mu.Unlock()
		select {
		case d.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (d *draining) isIdle() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.open) == 0
}
