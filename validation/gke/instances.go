package gke

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// These limits are on what GKE passes on to the nodes' instances in Compute Engine.

var reservedMetadata = []string{
	"cluster-location", "cluster-name", "cluster-uid", "common-psm1", "configure-sh", "containerd-configure-sh", "disable-address-manager",
	"enable-os-login", "gci-ensure-gke-docker", "gci-metrics-enabled", "gci-update-strategy", "install-ssh-psm1", "instance-template",
	"k8s-node-setup-psm1", "kube-env", "startup-script", "user-data", "user-profile-psm1", "windows-startup-script-ps1",
}

var metadataLimits = constraint.Group{
	Info: rule.Info{
		ID:       "gke.nodes.metadata-limits",
		Does:     "Refuses node metadata with a malformed key, a key of GKE's own such as startup-script, or too many bytes.",
		Advice:   "Prepare nodes with a DaemonSet or an init script, not with metadata.",
		Evidence: rule.Documented(reference).OurWording(),
	},
	Rows: []constraint.Row{
		{Field: "NodeConfig.metadata", Must: constraint.EachKey(constraint.Matches(`[-a-zA-Z0-9_]{1,127}`))},
		{
			Field: "NodeConfig.metadata",
			Must: constraint.EachKey(constraint.Satisfies("not be a reserved key", func(_ constraint.Site, key jsontree.Value) bool {
				return !slices.Contains(reservedMetadata, key.Text)
			})),
		},
		{
			Field: "NodeConfig.metadata",
			Must: constraint.Each(constraint.Satisfies("have at most 32 KB", func(_ constraint.Site, v jsontree.Value) bool {
				return len(v.Text) <= 32<<10
			})),
		},
		{Field: "NodeConfig.metadata", Must: bytesInAll("less than 512 KB", 512<<10-1)},
	},
}

// bytesInAll bounds the keys and values of a map together.
func bytesInAll(bound string, most int) constraint.Test {
	return constraint.Satisfies("have "+bound+" in all", func(_ constraint.Site, v jsontree.Value) bool {
		size := 0
		for _, m := range v.Members {
			size += len(m.Key) + len(m.Value.Text)
		}
		return size <= most
	})
}

var networkTags = constraint.Each(constraint.Matches(`[a-z]([-a-z0-9]{0,61}[a-z0-9])?`))

var tagLimits = constraint.Group{
	Info: rule.Info{
		ID:       "gke.nodes.tag-limits",
		Does:     "Refuses network tags that do not follow RFC 1035, more than five Resource Manager tags, and any of these in no known form.",
		Advice:   "Write a Resource Manager tag as tagKeys/ID=tagValues/ID, or as PARENT/KEY=VALUE.",
		Evidence: rule.Documented(reference).OurWording(),
	},
	Rows: []constraint.Row{
		{Field: "NodeConfig.tags", Must: networkTags},
		{Field: "NetworkTags.tags", Must: networkTags},
		{Field: "ResourceManagerTags.tags", Must: constraint.AtMostItems(5)},
		{Field: "ResourceManagerTags.tags", Must: constraint.EachKey(named("tagKeys/ID or PARENT/KEY", `[^/]+/[^/]+`))},
		{
			Field: "ResourceManagerTags.tags",
			Must: constraint.Satisfies("pair tagKeys/ID with tagValues/ID", func(_ constraint.Site, v jsontree.Value) bool {
				return !slices.ContainsFunc(v.Members, func(tag jsontree.Member) bool {
					return strings.HasPrefix(tag.Key, "tagKeys/") != strings.HasPrefix(tag.Value.Text, "tagValues/")
				})
			}),
		},
	},
}

var specificReservation = constraint.Is("consumeReservationType", "SPECIFIC_RESERVATION")

var capacityLimits = constraint.Group{
	Info: rule.Info{
		ID: "gke.nodes.capacity",
		Does: "Refuses queued provisioning unless reservations are ruled out, a specific reservation that is not named, " +
			"and CPU overcommit off sole-tenant nodes.",
		Advice:   "Send NO_RESERVATION with queued provisioning, and a key and values with SPECIFIC_RESERVATION.",
		Evidence: rule.Documented(reference).OurWording(),
	},
	Rows: []constraint.Row{
		{
			Field: "NodePool.queuedProvisioning.enabled",
			Must:  constraint.Requires(constraint.Is("config.reservationAffinity.consumeReservationType", "NO_RESERVATION")),
			Says:  "Queued_provisioning requires reservation affinity to be set to none.", Evidence: rule.Reported(provider + "#18341"),
		},
		{Field: "ReservationAffinity.key", Must: constraint.Required, When: specificReservation},
		{Field: "ReservationAffinity.values", Must: constraint.Required, When: specificReservation},
		{
			Field: "NodeConfig.soleTenantConfig.minNodeCpus",
			Must:  constraint.Requires(constraint.Any(constraint.Set("soleTenantConfig.nodeAffinities"), constraint.Set("nodeGroup"))),
		},
	},
}

var specificDriver = constraint.Is("gpuDriverVersion", "SPECIFIC")

var deviceLimits = constraint.Group{
	Info: rule.Info{
		ID: "gke.nodes.devices",
		Does: "Refuses an auto-provisioned disk under 10 GB, provisioned performance on a new disk that is not hyperdisk-balanced, " +
			"a GPU driver version without the mode SPECIFIC, and Fast Socket without gVNIC.",
		Advice:   "Send each of these settings together with the one that it depends on.",
		Evidence: rule.Documented(reference, betaReference).OurWording(),
	},
	Rows: []constraint.Row{
		{Field: "AutoprovisioningNodePoolDefaults.diskSizeGb", Must: constraint.AtLeast(10)},
		// The provider's tests change the type, and send the old disk's figures with it.
		{Field: "NodeConfig.bootDisk.provisionedIops", Must: constraint.Excludes(otherDiskType), When: constraint.Not(constraint.Updating)},
		{Field: "NodeConfig.bootDisk.provisionedThroughput", Must: constraint.Excludes(otherDiskType), When: constraint.Not(constraint.Updating)},
		{Field: "GPUDriverInstallationConfig.specificVersion", Must: constraint.Requires(specificDriver)},
		{Field: "GPUDriverInstallationConfig.specificVersion", Must: constraint.Required, When: specificDriver},
		{Field: "NodeConfig.fastSocket.enabled", Must: constraint.Requires(constraint.Set("gvnic.enabled")), Evidence: inManual},
	},
}

// otherDiskType does not hold where the type is left out, since the default follows the machine.
var otherDiskType = constraint.Where("the disk's type is not hyperdisk-balanced", func(config constraint.Site) bool {
	diskType := cmp.Or(config.Get("bootDisk.diskType").Text, config.Get("diskType").Text)
	return diskType != "" && !strings.EqualFold(diskType, "hyperdisk-balanced")
})

var imageLimits = constraint.Group{
	Info: rule.Info{
		ID:       "gke.nodes.image-needs",
		Does:     "Refuses gVisor on any image but COS_CONTAINERD, and a Windows pool in a cluster that has no Linux pool.",
		Advice:   "Create a Linux pool first, and leave a sandboxed pool's image type out.",
		Evidence: inManual.OurWording(),
	},
	Rows: []constraint.Row{
		{
			Field: "NodeConfig.imageType", Must: constraint.OneOf("COS_CONTAINERD"),
			When: constraint.Any(constraint.Is("sandboxConfig.type", "GVISOR"), constraint.Is("sandboxConfig.sandboxType", "gvisor")),
		},
		{
			Field: "NodeConfig.imageType", Must: constraint.Requires(constraint.InCluster(hasLinuxPool)),
			When:     constraint.All(constraint.Written, constraint.Where("it is a Windows image", runsWindows)),
			Says:     "WINDOWS_SAC and WINDOWS_LTSC image families require at least one other Linux node pool",
			Evidence: rule.Documented(module+"#587").Inferred("the wording", nameless),
		},
	},
}

func runsWindows(config constraint.Site) bool { return namesWindows(config.Get("imageType")) }

func namesWindows(imageType jsontree.Value) bool {
	return strings.HasPrefix(strings.ToUpper(imageType.Text), "WINDOWS")
}

var hasLinuxPool = constraint.Where("pools include a Linux one", func(c constraint.Site) bool {
	return slices.ContainsFunc(c.Get("nodePools").Items, func(p jsontree.Value) bool { return !namesWindows(p.At("config.imageType")) })
})
