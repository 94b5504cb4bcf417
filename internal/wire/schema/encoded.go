package schema

import "google.golang.org/protobuf/proto"

// Encoded is a message in its wire form, for passing on. It is no proto.Message and has no getters.
type Encoded struct {
	Type *Message
	Wire []byte // shared, so never to be changed
}

// Encode returns a message's wire form with its type.
func Encode(m proto.Message) Encoded { return Encoded{Of(m), Marshal(m)} }
