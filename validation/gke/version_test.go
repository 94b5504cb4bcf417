package gke

import (
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestVersionsAndChannels(t *testing.T) {
	version := func(alias string) string { return cluster(`"initialClusterVersion": "` + alias + `"`) }
	ruletest.Run(t, createIn(zone), cases{
		"default": {Rule: "gke.cluster.version", AsOf: 2026_08, Sent: cluster(""), Want: want{
			"currentMasterVersion": `"1.35.6-gke.1250000"`, "releaseChannel.channel": `"REGULAR"`,
		}},
		"older minor": {Rule: "gke.cluster.release-channel", AsOf: 2026_07, Sent: version("1.34"), Want: want{
			"initialClusterVersion": `"1.34.8-gke.1278000"`, "releaseChannel.channel": `"STABLE"`,
		}},
		"latest": {
			Sent: version("latest"), Want: want{"currentMasterVersion": `"1.37.1-gke.1552000"`, "releaseChannel.channel": `"RAPID"`},
		},
		"no channel":    {Sent: cluster(`"releaseChannel": {"channel": "UNSPECIFIED"}`), Want: want{"releaseChannel": `{}`}},
		"unknown patch": {Sent: version("1.35.2-gke.7"), Want: want{"currentMasterVersion": `"1.35.2-gke.7"`}},
		"unknown era": {
			AsOf: 2019_05, Sent: version("1.13.6-gke.5"), Want: want{"currentMasterVersion": `"1.13.6-gke.5"`, "releaseChannel": ""},
		},
		"retired minor": {Rule: "gke.cluster.version", Sent: version("1.30"), Refusal: `No valid versions with the prefix "1.30" found.`},
		"malformed":     {Rule: "gke.cluster.version", Sent: version("v1.35"), Refusal: `Master version "v1.35" is unsupported.`},
		"not in channel": {
			Rule: "gke.cluster.version", Refusal: `must be one of "STABLE" channel`,
			Sent: cluster(`"initialClusterVersion": "1.37.1-gke.1552000", "releaseChannel": {"channel": "STABLE"}`),
		},
	})
}

func TestPoolVersion(t *testing.T) {
	const rule = "gke.pool.version"
	ruletest.Run(t, addPool(t, ""), cases{
		"the master's": {Rule: rule, Sent: pool(""), Want: want{"version": `"1.36.4-gke.2377000"`}},
		"alias":        {Rule: rule, Sent: pool(`"version": "1.35"`), Want: want{"version": `"1.35.8-gke.1796000"`}},
		"too new":      {Rule: rule, Sent: pool(`"version": "1.37"`), Refusal: "must not have a greater minor version"},
		"too old":      {Rule: rule, Sent: pool(`"version": "1.33"`), Refusal: "within one minor version"},
		"unknown":      {Rule: rule, Sent: pool(`"version": "banana"`), Refusal: `Node version "banana" is unsupported.`},
	})
}

func FuzzVersionAlias(f *testing.F) {
	for _, seed := range []string{"", "-", "latest", "1", "1.35", "1.35.6", "1.35.6-gke.1", "1.2.3.4", "1..-gke."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, alias string) {
		if version, err := resolveMaster(era.Latest, pb.ReleaseChannel_REGULAR, alias); err == nil && len(numbers(version)) != 4 {
			t.Errorf("%q resolved to %q, which is no full version", alias, version)
		}
	})
}
