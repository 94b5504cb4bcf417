package gke

import (
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

func channelOf(c *pb.Cluster) pb.ReleaseChannel_Channel { return c.GetReleaseChannel().GetChannel() }

// resolve returns the version that an alias stands for among some, which are
// newest first. Our catalogues have gaps, so a well-formed version that is not
// known to be gone is accepted too.
func resolve(month era.Month, noun, alias string, among []string) (string, error) {
	wanted := numbers(alias)
	if alias == "latest" {
		return among[0], nil
	}
	for _, version := range among {
		if len(wanted) > 0 && slices.Equal(numbers(version)[:len(wanted)], wanted) {
			return version, nil
		}
	}
	plausible := wanted != nil && wanted[0] == 1 && wanted[1] > retiredMinor.At(month) && wanted[1] <= regularMinor.At(month)+2
	switch {
	case plausible && len(wanted) == 2:
		return versionsOf(month, wanted[1])[0], nil
	case plausible && len(wanted) == 3:
		return alias + "-gke.1000000", nil
	case plausible:
		return alias, nil
	case len(wanted) == 2 || len(wanted) == 3:
		return "", apierror.Invalidf("No valid versions with the prefix %q found.", alias)
	default:
		return "", apierror.Invalidf("%s version %q is unsupported.", noun, alias)
	}
}

func resolveMaster(month era.Month, channel pb.ReleaseChannel_Channel, alias string) (string, error) {
	if alias == "" || alias == "-" {
		return defaultVersion(month, channel), nil
	}
	offered := channelVersions(month, channel)
	version, err := resolve(month, "Master", alias, offered)
	// One minor of slack, since the months in which channels moved on are not all known.
	if err == nil && channel != pb.ReleaseChannel_UNSPECIFIED && minorOf(version) > minorOf(offered[0])+1 {
		slices.Reverse(offered)
		return "", apierror.Invalidf("Master version must be one of %q channel supported versions [%s].", channel, strings.Join(offered, ", "))
	}
	return version, err
}

// enrolment returns the channel of a new cluster: the most mature one that serves its version.
func enrolment(month era.Month, c *pb.Cluster) pb.ReleaseChannel_Channel {
	alias := c.GetInitialClusterVersion()
	switch explicit := c.GetReleaseChannel() != nil && (channelOf(c) != pb.ReleaseChannel_UNSPECIFIED || !isAutopilot(c)); {
	case explicit || month < 2021_01 || c.GetEnableKubernetesAlpha():
		return channelOf(c)
	case alias == "latest" || minorOf(alias) > regularMinor.At(month):
		return pb.ReleaseChannel_RAPID
	case numbers(alias) != nil && minorOf(alias) < regularMinor.At(month):
		return pb.ReleaseChannel_STABLE
	default:
		return pb.ReleaseChannel_REGULAR
	}
}

var versionRules = clusterList{
	{
		Info: rule.Info{
			ID: "gke.cluster.release-channel", Fields: []string{"releaseChannel"},
			Does: "Enrols a cluster without a channel in REGULAR, or in the most mature channel that serves its version. " +
				"An explicit UNSPECIFIED reads back as {}.",
			Advice:   "Send UNSPECIFIED to opt out, and otherwise treat the channel as computed.",
			Evidence: rule.Recorded(connector + "89cddb32a9 and @226d02ff6a; that it began in 2021 is inferred"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			if channel := enrolment(f.Era, c); channel != pb.ReleaseChannel_UNSPECIFIED {
				c.ReleaseChannel = &pb.ReleaseChannel{Channel: channel}
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.version", Fields: []string{"initialClusterVersion"},
			Does: "Resolves latest, 1.X, 1.X.Y and no version at all to a full version of the channel, " +
				"and refuses one that is no longer served.",
			Advice:   "Treat the stored version as equal to any start of it, and expect it to move with auto-upgrades.",
			Evidence: rule.Recorded(connector + "89cddb32a9; pulumi/pulumi-gcp#184; k0rdent/kcm#1796"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			if c.GetInitialClusterVersion() == "" {
				return nil
			}
			_, err := resolveMaster(f.Era, enrolment(f.Era, c), c.GetInitialClusterVersion())
			return err
		},
		Apply: func(f facts, c *pb.Cluster) {
			c.InitialClusterVersion, _ = resolveMaster(f.Era, channelOf(c), c.GetInitialClusterVersion())
			c.CurrentMasterVersion, c.CurrentNodeVersion = c.GetInitialClusterVersion(), c.GetInitialClusterVersion()
		},
	},
}

func resolveNodes(f poolFacts, alias string) (string, error) {
	master := f.cluster.GetCurrentMasterVersion()
	if alias == "" || alias == "-" || alias == "latest" || strings.HasPrefix(master+".", alias+".") || strings.HasPrefix(master, alias+"-") {
		return master, nil
	}
	return resolve(f.Era, "Node", alias, book.ServerConfig(f.Era).GetValidNodeVersions())
}

var poolVersionRules = poolList{{
	Info: rule.Info{
		ID: "gke.pool.version", Fields: []string{"version"},
		Does: "Gives a pool the master's version or resolves its alias, " +
			"and refuses a minor version above the master's or too far below it.",
		Advice:   "Upgrade the master first, and treat the stored version as equal to any start of it.",
		Evidence: rule.Reported(provider + "#6405; rancher/gke-operator#492; jetstack/terraform-google-gke-cluster#28"),
	},
	Apply: func(f poolFacts, p *pb.NodePool) {
		if version, err := resolveNodes(f, p.GetVersion()); err == nil && f.Touches("version") {
			p.Version = version
		}
	},
	Verify: func(f poolFacts, p *pb.NodePool) error {
		master, version := f.cluster.GetCurrentMasterVersion(), p.GetVersion()
		if !f.Touches("version") || version == f.stored.GetVersion() {
			return nil
		}
		switch _, err := resolveNodes(f, version); {
		case err != nil:
			return err
		case minorOf(version) > minorOf(master):
			return apierror.Invalidf("Node version %q must not have a greater minor version than master version %q.", version, master)
		case minorOf(version) < minorOf(master)-1 && p.GetManagement().GetAutoUpgrade():
			return apierror.Invalidf("Auto-upgrade is enabled, node version %q must be within one minor version of master version %q",
				version, master)
		}
		return nil
	},
}}
