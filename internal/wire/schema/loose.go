package schema

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Loose is a message whose type only the discovery documents have. All of its
// fields are unknown ones; package field reads and writes them by name.
type Loose struct {
	emptypb.Empty
	typ *Message
}

// New returns an empty message of this type: the Go type if there is one, else a *Loose.
func (m *Message) New() proto.Message {
	if typ, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(m.Name)); err == nil {
		return typ.New().Interface()
	}
	return &Loose{typ: m}
}

// TypePrefix starts the type URL of an Any.
const TypePrefix = "type.googleapis.com/"

// Pack wraps any message, loose ones too, in an Any.
func Pack(m proto.Message) *anypb.Any {
	return &anypb.Any{TypeUrl: TypePrefix + Of(m).Name, Value: Marshal(m)}
}
