package schema

import "google.golang.org/protobuf/proto"

// Encoded is a message in its wire form, for passing on. It is no proto.Message and has no getters.
type Encoded struct {
	Type *Message
	Wire []byte // shared, so never to be changed
}

// Encode returns a message's wire form with its type.
func Encode(m proto.Message) Encoded { return Encoded{Of(m), Marshal(m)} }

// Marshal returns a message's wire form. The order of map entries varies;
// whatever shows the bytes to a client sorts them.
func Marshal(m proto.Message) []byte { return AppendWire(nil, m) }

// AppendWire is Marshal into a buffer.
func AppendWire(buffer []byte, m proto.Message) []byte {
	wire, err := proto.MarshalOptions{}.MarshalAppend(buffer, m)
	if err != nil {
		// Only invalid UTF-8 fails, and both front ends refuse that.
		panic("schema: " + err.Error())
	}
	return wire
}
