package rest

import (
	"context"
	"net/http"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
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
	if x.call.IsList() {
		x.call.Turn.End()
		x.call.Turn = x.Budget.ForList(x.sender())
	}
	var answer api.Answer
	err = x.route.invoke(ctx, wire, x.params["name"], func(request proto.Message, handle api.Handler) error {
		x.call.Request = request
		x.followFullName()
		return x.Intercept(ctx, &x.call, func(tx *state.Tx) (err error) {
			answer, err = handle(tx, request)
			return err
		})
	})
	if err != nil {
		return err
	}
	if answer.Items != nil {
		x.sendList(dialect, answer)
		return nil
	}
	text := x.shape(printed(dialect, answer.Encoded()))
	if !x.call.IsList() { // a client that is slow to read must not keep a turn that other projects wait for
		x.call.Turn.End()
	}
	x.send(http.StatusOK, text)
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

// invoke calls the route's method in process, through the handler that gRPC uses.
func (r *route) invoke(ctx context.Context, wire []byte, name string, run func(proto.Message, api.Handler) error) error {
	decode := func(request proto.Message) error { return proto.Unmarshal(wire, request) }
	if r.Handle == nil {
		return r.service.Invoke(ctx, r.method, decode, run)
	}
	request := r.request().New()
	if err := decode(request); err != nil {
		return err
	}
	return run(request, func(tx *state.Tx, request proto.Message) (api.Answer, error) {
		response, err := r.Handle(tx, name, request)
		return api.Answer{Message: response}, err
	})
}

func (r *route) request() *schema.Message { return schema.Lookup(r.Request) }
