package rest

import (
	"context"
	"net/http"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

func (x *exchange) serveRPC(ctx context.Context, body []byte) error {
	x.call.Method = x.route.RPC
	dialect := restjson.Dialect{
		Version: x.version, Lenient: x.Lenient,
		Numbers: strings.Contains(x.system("alt"), "enum-encoding=int"),
	}
	wire, err := x.decode(dialect, body)
	if err != nil {
		return x.refuse(ctx, err)
	}
	answer := x.answers.slot(x)
	var response proto.Message
	run := func(request proto.Message, handle func(*state.Tx) (proto.Message, error)) error {
		x.call.Request = request
		x.followFullName()
		return x.Intercept(ctx, &x.call, func(tx *state.Tx) (err error) {
			if !answer.load(tx) {
				response, err = handle(tx)
			}
			return err
		})
	}
	if err := x.route.invoke(ctx, wire, x.params["name"], run); err != nil {
		return err
	}
	if response != nil {
		answer.store(x.shape(dialect.Marshal(response)))
	}
	x.send(http.StatusOK, answer.json)
	return nil
}

// followFullName lets a full name in the body pick the project, as it does over gRPC. On GKE's
// older routes it can stand beside the path's ids, and the call must run in the project that it acts on.
func (x *exchange) followFullName() {
	if !x.call.Sent.Get("name").Exists() && !x.call.Sent.Get("parent").Exists() {
		return
	}
	_, path, _ := x.Router.Locate(x.api.Name, x.route.RPC, x.call.Request)
	target := Target(path)
	if project := names.Segment(target, "projects"); project != "" && x.ProjectID(project) != x.call.Project() {
		x.call.Target = target
	}
}

// runner runs a decoded request's handler inside the interceptors.
type runner func(request proto.Message, handle func(*state.Tx) (proto.Message, error)) error

// invoke calls the route's method in process, through the handler that gRPC uses.
func (r *route) invoke(ctx context.Context, wire []byte, name string, run runner) error {
	if r.Handle != nil {
		request := r.request().New()
		if err := proto.Unmarshal(wire, request); err != nil {
			return err
		}
		return run(request, func(tx *state.Tx) (proto.Message, error) { return r.Handle(tx, name, request) })
	}
	decode := func(request any) error { return proto.Unmarshal(wire, asMessage(request)) }
	_, err := r.method.Handler(r.impl, ctx, decode,
		func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
			return nil, run(asMessage(request), func(tx *state.Tx) (proto.Message, error) {
				response, err := handler(tx.Context(ctx), request)
				return asMessage(response), err
			})
		})
	return err
}

func asMessage(value any) proto.Message {
	m, _ := value.(proto.Message)
	return m
}

func (r *route) request() *schema.Message { return schema.Lookup(r.Request) }
