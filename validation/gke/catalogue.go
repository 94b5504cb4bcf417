package gke

import (
	"fmt"
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/era"
)

// sightings lists versions by the month in which each was first seen. No whole
// catalogue is known, so a month's is put together from these.
var sightings = map[era.Month][]string{
	2023_05: {"1.25.7-gke.1000"},
	2024_04: {"1.27.8-gke.1067004"},
	2024_07: {"1.29.4-gke.1043004"},
	2024_08: {"1.29.7-gke.1008000"},
	2025_03: {"1.31.6-gke.1020000"},
	2025_06: {"1.32.4-gke.1353003"},
	2025_07: {"1.32.4-gke.1415000", "1.33.2-gke.1111000"},
	2025_08: {"1.33.2-gke.1240000"},
	2025_09: {"1.33.4-gke.1036000"},
	2026_02: {"1.34.3-gke.1051003", "1.34.3-gke.1245000"},
	2026_04: {"1.35.1-gke.1396002"},
	2026_05: {"1.35.3-gke.1389000"},
	2026_06: {"1.35.3-gke.1389002"},
	2026_07: {"1.34.8-gke.1278000", "1.35.5-gke.1241004", "1.35.6-gke.1127000", "1.36.0-gke.3302004"},
	2026_08: {"1.34.9-gke.1131000", "1.35.6-gke.1250000"},
	2026_09: {"1.34.9-gke.1655001", "1.34.10-gke.1328000", "1.35.8-gke.1225000"},
	2026_10: {"1.36.4-gke.2046003"},
	2026_11: {"1.35.8-gke.1796000", "1.36.4-gke.2377000", "1.37.1-gke.1552000"},
}

// regularMinor is the minor version of the REGULAR channel's default.
var regularMinor = era.Table[int]{
	2023_05: 25, 2024_04: 27, 2024_07: 29, 2025_03: 31, 2025_06: 32, 2025_07: 33, 2026_02: 34, 2026_04: 35, 2026_10: 36,
}

// retiredMinor is the newest minor version that Google was seen to refuse.
var retiredMinor = era.Table[int]{2017_01: 0, 2024_05: 25, 2026_11: 30}

// channelMinors gives each channel's minor versions and its default, counted from REGULAR's default.
var channelMinors = map[pb.ReleaseChannel_Channel]struct{ newest, oldest, standard int }{
	pb.ReleaseChannel_UNSPECIFIED: {1, -3, 0},
	pb.ReleaseChannel_RAPID:       {1, -2, 1},
	pb.ReleaseChannel_REGULAR:     {0, -3, 0},
	pb.ReleaseChannel_STABLE:      {-1, -3, -1},
	pb.ReleaseChannel_EXTENDED:    {0, -5, 0},
}

// versionsOf returns the two newest versions of a minor in a month. For a minor
// that had not been seen it makes one up.
func versionsOf(month era.Month, minor int) []string {
	var versions []string
	for since, seen := range sightings {
		for _, version := range seen {
			if since <= max(month, 2023_05) && minorOf(version) == minor {
				versions = append(versions, version)
			}
		}
	}
	if versions == nil {
		return []string{fmt.Sprintf("1.%d.1-gke.1000000", minor)}
	}
	slices.SortFunc(versions, func(a, b string) int { return compareVersions(b, a) })
	return versions[:min(2, len(versions))]
}

// channelVersions returns what a channel serves in a month, newest first.
func channelVersions(month era.Month, channel pb.ReleaseChannel_Channel) (versions []string) {
	regular, span := regularMinor.At(month), channelMinors[channel]
	for minor := regular + span.newest; minor >= max(regular+span.oldest, retiredMinor.At(month)+1); minor-- {
		versions = append(versions, versionsOf(month, minor)...)
	}
	return versions
}

func defaultVersion(month era.Month, channel pb.ReleaseChannel_Channel) string {
	return versionsOf(month, regularMinor.At(month)+channelMinors[channel].standard)[0]
}

var imageTypes = []string{
	"COS_CONTAINERD", "COS", "UBUNTU", "UBUNTU_CONTAINERD", "WINDOWS_LTSC", "WINDOWS_LTSC_CONTAINERD", "WINDOWS_SAC",
	"WINDOWS_SAC_CONTAINERD",
}

// ServerConfig returns the catalogue of a month.
func (rulebook) ServerConfig(month era.Month) *pb.ServerConfig {
	masters := channelVersions(month, pb.ReleaseChannel_UNSPECIFIED)
	config := &pb.ServerConfig{
		DefaultClusterVersion: defaultVersion(month, pb.ReleaseChannel_REGULAR), ValidMasterVersions: masters,
		ValidNodeVersions: slices.Clone(masters), DefaultImageType: imageTypes[0], ValidImageTypes: imageTypes,
	}
	for minor := minorOf(masters[len(masters)-1]) - 1; minor >= regularMinor.At(month)-5; minor-- {
		config.ValidNodeVersions = append(config.ValidNodeVersions, versionsOf(month, minor)...)
	}
	for _, channel := range []pb.ReleaseChannel_Channel{
		pb.ReleaseChannel_EXTENDED, pb.ReleaseChannel_RAPID, pb.ReleaseChannel_REGULAR, pb.ReleaseChannel_STABLE,
	} {
		if channel == pb.ReleaseChannel_EXTENDED && month < 2024_08 {
			continue
		}
		offered := &pb.ServerConfig_ReleaseChannelConfig{
			Channel: channel, DefaultVersion: defaultVersion(month, channel), ValidVersions: channelVersions(month, channel),
		}
		if month >= 2025_01 {
			target := minorOf(offered.GetDefaultVersion())
			if channel != pb.ReleaseChannel_STABLE {
				target-- // auto-upgrades trail the default
			}
			offered.UpgradeTargetVersion = versionsOf(month, target)[0]
		}
		config.Channels = append(config.Channels, offered)
	}
	return config
}
