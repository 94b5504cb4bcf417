package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"google.golang.org/grpc"
	_ "google.golang.org/grpc/encoding/gzip" // for clients that compress
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

type sentKey struct{}

func (s *Server) serveGRPC(w http.ResponseWriter, r *http.Request) {
	meter := s.budget.Meter(r.RemoteAddr, r.Body) // no project is known before the whole message is
	defer meter.Release()
	// grpc-go sends an answer after its handler has returned, so a turn that covers the sending ends with this context.
	sent, markSent := context.WithCancel(context.Background())
	defer markSent()
	metered := r.WithContext(context.WithValue(r.Context(), sentKey{}, sent))
	metered.Body = meter
	s.grpc().ServeHTTP(w, metered)
}

func (s *Server) newGRPC() *grpc.Server {
	server := grpc.NewServer(
		grpc.ForceServerCodecV2(rawCodec{}),
		grpc.MaxRecvMsgSize(rest.MaxBody),
		grpc.UnknownServiceHandler(s.serveUnknownRPC),
	)
	healthy := health.NewServer()
	for _, a := range apis() {
		for _, service := range a.Services {
			server.RegisterService(s.intercepted(a, &service), service.Impl)
			healthy.SetServingStatus(service.Desc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
		}
	}
	grpc_health_v1.RegisterHealthServer(server, healthy)
	reflection.Register(server)
	return server
}

// intercepted wraps each method of a service. An interceptor would come too late:
// grpc-go decodes before it, and answers INTERNAL to a request that does not decode.
func (s *Server) intercepted(a *api.API, service *api.Service) *grpc.ServiceDesc {
	desc := *service.Desc
	desc.Methods = slices.Clone(desc.Methods)
	for i, method := range service.Desc.Methods {
		desc.Methods[i].Handler = func(_ any, ctx context.Context, receive func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			var wire rawMessage
			if err := receive(&wire); err != nil {
				return nil, err
			}
			call := newRPCCall(ctx, "/"+desc.ServiceName+"/"+method.MethodName)
			call.API = a
			return s.serveRPC(ctx, call, wire, service, &method)
		}
	}
	return &desc
}

func (s *Server) serveRPC(
	ctx context.Context, call *api.Call, wire []byte, service *api.Service, method *grpc.MethodDesc,
) (_ mem.BufferSlice, err error) {
	// grpc-go runs this in a goroutine of its own, where net/http's recovery does not reach.
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic(cause)
			err = apierror.Bug(cause)
		}
	}()
	defer func() {
		if sent, ok := ctx.Value(sentKey{}).(context.Context); ok && call.IsList() {
			context.AfterFunc(sent, call.Turn.End)
		} else {
			call.Turn.End()
		}
	}()
	var answer api.Answer
	var malformed error
	decode := func(request proto.Message) error {
		call.Request = request
		call.Turn = s.budget.ForBody(projectIn(schema.Of(request), wire), len(wire))
		if malformed = decodeRPC(call, wire); call.IsList() {
			call.Turn.End()
			call.Turn = s.budget.ForList(call.Project())
		}
		return nil
	}
	err = service.Invoke(ctx, method, decode, func(request proto.Message, handle api.Handler) error {
		return s.intercept(ctx, call, func(tx *state.Tx) (err error) {
			if err = malformed; err == nil {
				answer, err = handle(tx, request)
			}
			return err
		})
	})
	if err = cmp.Or(ctx.Err(), err); err != nil { // a delay ends with the deadline, and its answer must not beat the client's timer
		return nil, err
	}
	return encodeAnswer(answer), nil
}

// projectIn finds the project that a request names at its top level, without decoding it; "" if there is none.
func projectIn(typ *schema.Message, wire []byte) (project string) {
	for chunk := range schema.Chunks(wire) {
		switch f := typ.Numbered(chunk.Number); {
		case f == nil:
		case f.Name == "projectId":
			project = cmp.Or(project, string(chunk.Bytes))
		case f.Name == "name" || f.Name == "parent" || f.Name == "resource":
			project = cmp.Or(names.Segment(string(chunk.Bytes), "projects"), project)
		}
	}
	return project
}

// decodeRPC fills a call's request from its wire form, and describes it as if it had come over REST.
func decodeRPC(call *api.Call, wire []byte) error {
	typ, dialect := schema.Of(call.Request), restjson.Dialect{Version: call.Version}
	err := restjson.CheckValues(typ, wire)
	if err == nil {
		// Unknown fields go, or a client could set those that only REST has.
		if cause := (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(wire, call.Request); cause != nil {
			proto.Reset(call.Request)
			err = apierror.Invalidf("The request is not a valid %s: %v.", typ.Name, cause)
		}
	}
	binding, path, _ := router().Locate(call.API.Name, call.Method, call.Request)
	call.Verb, call.Target = binding.Verb, rest.Target(path)
	if err != nil {
		return err
	}
	if call.Project() == "" { // GKE takes a partial name beside its older ids
		call.Owner = func(tx *state.Tx) string { return tx.ProjectID(projectIn(typ, wire)) }
	}
	// What REST could not have said, such as a time in the year 20000, is refused here too.
	call.Sent = dialect.Tree(call.Request)
	_, err = dialect.Wire(typ, call.Sent)
	return err
}

func (s *Server) serveUnknownRPC(_ any, stream grpc.ServerStream) error {
	fullMethod, _ := grpc.MethodFromServerStream(stream)
	return s.intercept(stream.Context(), newRPCCall(stream.Context(), fullMethod), func(*state.Tx) error {
		return apierror.Unimplemented(fullMethod + " over gRPC")
	})
}

func newRPCCall(ctx context.Context, fullMethod string) *api.Call {
	header := func(name string) string {
		if values := metadata.ValueFromIncomingContext(ctx, name); len(values) > 0 {
			return values[0]
		}
		return ""
	}
	return &api.Call{
		GRPC: true, Method: names.Last(fullMethod), Path: fullMethod, Version: "v1", Host: header(":authority"),
		AsOf: header(api.AsOfHeader), OperationTime: header(api.OperationTimeHeader),
	}
}
