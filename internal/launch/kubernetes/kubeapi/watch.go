package kubeapi

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

const retryAfter = time.Second

// Watch shows handle each object of a collection, and then each change, until ctx ends.
// Soon after handle has failed, it is shown every object again.
func Watch[T any](ctx context.Context, c Client, path string, handle func(object T, gone bool) error) {
	for {
		watchOnce(ctx, c, path, handle)
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryAfter / 10):
		}
	}
}

func watchOnce[T any](ctx context.Context, c Client, path string, handle func(T, bool) error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	body, err := c.open(ctx, http.MethodGet, path+"?watch=true&resourceVersion=0", "", nil)
	if err != nil {
		return
	}
	defer func() { _ = body.Close() }()
	for events := json.NewDecoder(body); ; {
		var event struct {
			Type   string
			Object T
		}
		if events.Decode(&event) != nil || event.Type == "ERROR" {
			return
		}
		if handle(event.Object, event.Type == "DELETED") != nil {
			time.AfterFunc(retryAfter, cancel)
		}
	}
}
