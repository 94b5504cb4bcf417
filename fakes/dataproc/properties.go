package dataproc

import (
	"slices"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/wire/schema"
)

// encodeProperties swaps a cluster's properties for their wire form, until restore is called. Protobuf
// writes maps through reflection, and for these 60 that took half the time that a create held the lock.
func encodeProperties(c *pb.Cluster) (restore func()) {
	software := c.GetConfig().GetSoftwareConfig()
	if software == nil {
		return func() {}
	}
	properties, unknown := software.GetProperties(), software.ProtoReflect().GetUnknown()
	software.Properties = nil
	software.ProtoReflect().SetUnknown(schema.Of(software).Field("properties").AppendEntries(slices.Clip(unknown), properties))
	return func() {
		software.Properties = properties
		software.ProtoReflect().SetUnknown(unknown)
	}
}
