package dataproc

import (
	"slices"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

const (
	globalRegion = "global"
	zoneField    = "config.gceClusterConfig.zoneUri"
)

func zoneOf(c *pb.Cluster) string {
	return names.Last(c.GetConfig().GetGceClusterConfig().GetZoneUri())
}

// ComputeRegion returns the region of a cluster's machines, which the global region leaves to the zone.
func (rulebook) ComputeRegion(region string, c *pb.Cluster) string {
	if region == globalRegion {
		return geography.RegionOf(zoneOf(c))
	}
	return region
}

func zoneURL(f facts, zone string) string {
	return names.ComputeURL + "projects/" + f.Project + "/zones/" + zone
}

// zonal returns the full URL of something in the cluster's zone.
func zonal(c *pb.Cluster, collection, nameOrURL string) string {
	return gce(c).GetZoneUri() + "/" + collection + "/" + names.Last(nameOrURL)
}

// hasImage2 is false while image 2.0 was only a preview.
var hasImage2 = era.Table[bool]{2020_12: false, 2021_01: true}

const exclusionsField = "config.gceClusterConfig.autoZoneExcludeZoneUris"

// openZones returns those among which Auto Zone may pick.
func openZones(f facts, c *pb.Cluster) []string {
	excluded := field.Get(c, exclusionsField).Strings()
	return slices.DeleteFunc(geography.Zones(f.Region), func(zone string) bool {
		return slices.ContainsFunc(excluded, func(uri string) bool { return names.Last(uri) == zone })
	})
}

var placementRules = clusterList{
	{
		Info: rule.Info{
			ID: "dataproc.cluster.global-region", Fields: []string{zoneField},
			Does:   "Refuses the global region without a zone, and with an image from 2.0 on.",
			Advice: "Set a real region; the provider's default is global.",
			Evidence: rule.Reported("NVIDIA/cudf-spark#6343").
				Inferred("the image's refusal", "a comment in public code quotes it, with no date"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			if f.Region == globalRegion && zoneOf(c) == "" {
				return apierror.Invalidf("Must specify a zone in GCE configuration when using 'regions/global'. To use auto zone " +
					"placement, specify regions/<non-global-region> in request path, e.g. regions/us-central1")
			}
			return nil
		},
		Verify: func(f facts, c *pb.Cluster) error {
			if f.Region == globalRegion && trackOf(c) >= 200 && hasImage2.At(f.Era) {
				return apierror.Invalidf("Dataproc images 2.0 and higher do not support the to-be deprecated global region. " +
					"Please use any non-global Dataproc region instead").At(imageField)
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.zone-in-region", Fields: []string{zoneField},
			Does:     "Refuses a zone outside the cluster's region.",
			Advice:   "Send a zone of the region in the path, or none.",
			Evidence: rule.Inferred("a regional cluster's machines are in its region; no such refusal has been seen"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			if zone := zoneOf(c); zone != "" && (!geography.IsZone(zone) || geography.RegionOf(zone) != book.ComputeRegion(f.Region, c)) {
				return apierror.Invalidf("Zone '%s' is not in region '%s'.", zone, f.Region)
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.auto-zone", Fields: []string{zoneField},
			Does:     "Picks one of the region's zones when none, or an empty one, is sent. Refuses exclusions that leave fewer than two.",
			Advice:   "Treat the zone as computed when the user gave none.",
			Evidence: rule.Recorded(connector+"58a71d12").Documented("the exclusions", reference).OurWording(),
		},
		Check: func(f facts, c *pb.Cluster) error {
			if zoneOf(c) == "" && len(openZones(f, c)) < 2 {
				return apierror.Invalidf("At least two zones of region '%s' must not be excluded.", f.Region).At(exclusionsField)
			}
			return nil
		},
		Apply: func(f facts, c *pb.Cluster) {
			if zoneOf(c) == "" {
				zones := openZones(f, c)
				gce(c).ZoneUri = zoneURL(f, zones[f.Mint.Int("zone", len(zones))])
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.zone-url", Fields: []string{zoneField},
			Does:     "Expands the zone to a full Compute URL.",
			Advice:   "Compare only the last segment.",
			Evidence: rule.Recorded(gcpdiag + "549e1367"),
		},
		Apply: func(f facts, c *pb.Cluster) { gce(c).ZoneUri = zoneURL(f, zoneOf(c)) },
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.sole-tenant-url", Fields: []string{"config.gceClusterConfig.nodeGroupAffinity.nodeGroupUri"},
			Does:     "Expands a sole-tenant node group to a full Compute URL.",
			Advice:   "Compare only the last segment.",
			Evidence: rule.Inferred("the reference allows the same three forms as for machine types, which are expanded"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			if affinity := gce(c).GetNodeGroupAffinity(); affinity.GetNodeGroupUri() != "" {
				affinity.NodeGroupUri = zonal(c, "nodeGroups", affinity.GetNodeGroupUri())
			}
		},
	},
}
