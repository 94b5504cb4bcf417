package server

import (
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/wire/schema"
)

// rawMessage is a request that has not been decoded.
type rawMessage []byte

// publicCodec keeps the numbers of the REST-only fields inside this process.
type publicCodec struct{}

func (publicCodec) Name() string { return "proto" }

func (publicCodec) Marshal(value any) (mem.BufferSlice, error) {
	answer, ours := value.(api.Answer)
	if !ours {
		answer.Message, _ = value.(proto.Message)
	}
	var parts mem.BufferSlice
	if answer.Items != nil {
		tag := protowire.EncodeTag(schema.Of(answer.Message).Field(answer.Field).Number, protowire.BytesType)
		for item := range answer.Items {
			wire := publicWire(item)
			parts = append(parts, mem.SliceBuffer(protowire.AppendVarint(protowire.AppendVarint(nil, tag), uint64(len(wire)))), wire)
		}
	}
	return append(parts, publicWire(answer.Encoded())), nil
}

func publicWire(m schema.Encoded) mem.SliceBuffer { return m.Type.Strip(m.Wire) }

func (publicCodec) Unmarshal(parts mem.BufferSlice, value any) error {
	wire := parts.Materialize()
	if raw, ok := value.(*rawMessage); ok {
		*raw = wire
		return nil
	}
	m, _ := value.(proto.Message)
	return proto.Unmarshal(wire, m)
}
