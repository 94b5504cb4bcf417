package server

import (
	"context"
	"net/http"
	"slices"

	"google.golang.org/grpc"
	_ "google.golang.org/grpc/encoding/gzip" // for clients that compress
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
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

func (s *Server) serveGRPC(w http.ResponseWriter, r *http.Request) {
	meter := s.bodies.Meter(r.Body)
	defer meter.Release()
	metered := *r
	metered.Body = meter
	s.grpc().ServeHTTP(w, &metered)
}

func (s *Server) newGRPC() *grpc.Server {
	server := grpc.NewServer(
		grpc.ForceServerCodec(publicCodec{}),
		grpc.MaxRecvMsgSize(rest.MaxBody),
		grpc.UnknownServiceHandler(s.serveUnknownRPC),
	)
	healthy := health.NewServer()
	for _, a := range apis() {
		for _, service := range a.Services {
			server.RegisterService(s.intercepted(a, *service.Desc), service.Impl)
			healthy.SetServingStatus(service.Desc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
		}
	}
	grpc_health_v1.RegisterHealthServer(server, healthy)
	reflection.Register(server)
	return server
}

// intercepted wraps each method of a service. An interceptor would come too late:
// grpc-go decodes before it, and answers INTERNAL to a request that does not decode.
func (s *Server) intercepted(a *api.API, service grpc.ServiceDesc) *grpc.ServiceDesc {
	service.Methods = slices.Clone(service.Methods)
	for i, method := range service.Methods {
		service.Methods[i].Handler = func(impl any, ctx context.Context, receive func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			var wire rawMessage
			if err := receive(&wire); err != nil {
				return nil, err
			}
			defer s.bodies.TakeTurn(len(wire))()
			call := newRPCCall(ctx, "/"+service.ServiceName+"/"+method.MethodName)
			call.API = a
			return s.serveRPC(ctx, call, wire, method, impl)
		}
	}
	return &service
}

func (s *Server) serveRPC(ctx context.Context, call *api.Call, wire []byte, method grpc.MethodDesc, impl any) (_ any, err error) {
	// grpc-go runs this in a goroutine of its own, where net/http's recovery does not reach.
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic(cause)
			err = apierror.Bug(cause)
		}
	}()
	var malformed error
	decode := func(request any) error {
		call.Request, _ = request.(proto.Message)
		malformed = decodeRPC(call, wire)
		return nil
	}
	run := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (response any, err error) {
		err = s.intercept(ctx, call, func(tx *state.Tx) (err error) {
			if malformed != nil {
				return malformed
			}
			response, err = handler(tx.Context(ctx), request)
			return err
		})
		return response, err
	}
	return method.Handler(impl, ctx, decode, run)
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
