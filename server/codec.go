package server

import (
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/wire/schema"
)

// rawMessage is a request that has not been decoded.
type rawMessage []byte

// publicCodec keeps the numbers of the REST-only fields inside this process.
type publicCodec struct{}

func (publicCodec) Name() string { return "proto" }

func (publicCodec) Marshal(value any) ([]byte, error) {
	m, _ := value.(proto.Message)
	wire, err := proto.Marshal(m)
	return schema.Of(m).Strip(wire), err
}

func (publicCodec) Unmarshal(wire []byte, value any) error {
	if raw, ok := value.(*rawMessage); ok {
		*raw = wire // grpc-go gives a codec of this kind a copy
		return nil
	}
	m, _ := value.(proto.Message)
	return proto.Unmarshal(wire, m)
}
