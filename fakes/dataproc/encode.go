package dataproc

import (
	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/emulator/emulator/internal/wire/schema"
)

// encodeCluster is schema.Marshal, only faster: protobuf writes maps through reflection,
// which for a cluster's 60 properties costs more than all the rest. It leaves the cluster as it was.
func encodeCluster(c *pb.Cluster) []byte {
	config, software := c.GetConfig(), c.GetConfig().GetSoftwareConfig()
	if software == nil {
		return schema.Marshal(c)
	}
	properties := software.GetProperties()
	c.Config, config.SoftwareConfig, software.Properties = nil, nil, nil
	defer func() { c.Config, config.SoftwareConfig, software.Properties = config, software, properties }()

	// Each message is written without the next, which follows as its last field.
	entries, inner := schema.Of(software).Field("properties"), schema.Marshal(software)
	size := len(inner) + entries.SizeOfEntries(properties)
	middle := schema.Of(config).Field("softwareConfig").AppendHeader(schema.Marshal(config), size)
	size += len(middle)
	outer := schema.Of(c).Field("config").AppendHeader(schema.Marshal(c), size)
	wire := append(append(append(make([]byte, 0, len(outer)+size), outer...), middle...), inner...)
	return entries.AppendEntries(wire, properties)
}

// pack is schema.Pack with that encoding.
func pack(m proto.Message) *anypb.Any {
	if c, isCluster := m.(*pb.Cluster); isCluster {
		return &anypb.Any{TypeUrl: schema.TypePrefix + schema.Of(c).Name, Value: encodeCluster(c)}
	}
	return schema.Pack(m)
}
