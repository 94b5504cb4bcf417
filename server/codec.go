package server

import (
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/wire/schema"
)

// rawMessage is a request that has not been decoded.
type rawMessage []byte

// rawCodec passes the APIs' messages on as bytes, so that the handlers decode and encode them.
type rawCodec struct{}

func (rawCodec) Name() string { return "proto" }

func (rawCodec) Marshal(value any) (mem.BufferSlice, error) {
	if parts, encoded := value.(mem.BufferSlice); encoded {
		return parts, nil
	}
	m, _ := value.(proto.Message) // of the health or the reflection service
	wire, err := proto.Marshal(m)
	return mem.BufferSlice{mem.SliceBuffer(wire)}, err
}

// encodeAnswer keeps the numbers of the REST-only fields inside this process.
func encodeAnswer(answer api.Answer) mem.BufferSlice {
	var parts mem.BufferSlice
	if answer.Items != nil {
		list := schema.Of(answer.Message).Field(answer.Field)
		for item := range answer.Items {
			wire := publicWire(item)
			parts = append(parts, mem.SliceBuffer(list.AppendHeader(nil, len(wire))), wire)
		}
	}
	return append(parts, publicWire(answer.Encoded()))
}

func publicWire(m schema.Encoded) mem.SliceBuffer { return m.Type.Strip(m.Wire) }

func (rawCodec) Unmarshal(parts mem.BufferSlice, value any) error {
	wire := parts.Materialize()
	if raw, ok := value.(*rawMessage); ok {
		*raw = wire
		return nil
	}
	m, _ := value.(proto.Message)
	return proto.Unmarshal(wire, m)
}
