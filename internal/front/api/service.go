package api

import (
	"context"
	"iter"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Service is a gRPC service and its implementation.
type Service struct {
	Desc *grpc.ServiceDesc
	Impl any // as grpc.ServiceRegistrar takes it
	// Direct serves, by name, the methods whose answer is not of the generated type.
	Direct map[string]Handler
}

// Handler serves one RPC.
type Handler func(*state.Tx, proto.Message) (Answer, error)

// Handles returns a function of one type of request as a Handler.
func Handles[R proto.Message](handle func(*state.Tx, R) (Answer, error)) Handler {
	return func(tx *state.Tx, request proto.Message) (Answer, error) {
		typed, _ := request.(R)
		return handle(tx, typed)
	}
}

// Answer is what an RPC answers: a Message, or one that is Stored.
type Answer struct {
	Message proto.Message
	Stored  schema.Encoded

	// A list may be of any size, so the items of its first Field can stand apart from the Message.
	// They are made as they are sent: after the transaction, from what that saw.
	Field string
	Items iter.Seq[schema.Encoded]
}

// Encoded returns the answer without its Items.
func (a Answer) Encoded() schema.Encoded {
	if a.Message == nil {
		return a.Stored
	}
	return schema.Encode(a.Message)
}

// Invoke has decode fill a new request of a method, and passes that to run with the method's handler.
func (s *Service) Invoke(ctx context.Context, method *grpc.MethodDesc, decode func(proto.Message) error, run func(proto.Message, Handler) error) error {
	_, err := method.Handler(s.Impl, ctx,
		func(request any) error { return decode(asMessage(request)) },
		func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, generated grpc.UnaryHandler) (any, error) {
			if direct := s.Direct[method.MethodName]; direct != nil {
				return nil, run(asMessage(request), direct)
			}
			return nil, run(asMessage(request), func(tx *state.Tx, request proto.Message) (Answer, error) {
				response, err := generated(tx.Context(ctx), request)
				return Answer{Message: asMessage(response)}, err
			})
		})
	return err
}

func asMessage(value any) proto.Message {
	m, _ := value.(proto.Message)
	return m
}
