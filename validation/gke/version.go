package gke

import (
	"cmp"
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

func channelOf(c *pb.Cluster) channel { return c.GetReleaseChannel().GetChannel() }

// complete returns the full version that a well-formed one stands for. The calendar has only a few of each month's
// patches, so one that it lacks is taken as given.
func complete(month era.Month, alias string, offered []string) string {
	wanted := numbers(alias)
	if len(wanted) == 4 {
		return alias
	}
	if version := newestOf(offered, wanted...); version != "" {
		return version
	}
	return cmp.Or(newestOf(releasedBy(monthsOn(month, 1)), wanted...), alias+strings.Repeat(".0", 3-len(wanted))+"-gke.1000000")
}

// checkServed refuses a version that is malformed, older than a minor, or beyond even the previews of alpha clusters.
func checkServed(month era.Month, noun, alias string, oldest int) error {
	switch wanted := numbers(alias); {
	case wanted != nil && wanted[0] == 1 && wanted[1] >= oldest && wanted[1] <= offerOf(month, rapid).newestMinor()+1:
		return nil
	case len(wanted) == 2 || len(wanted) == 3:
		return apierror.Invalidf("No valid versions with the prefix %q found.", alias)
	default:
		return unsupported(month, noun, alias)
	}
}

var callsVersionsInvalid = era.Table[bool]{2018_02: true, 2018_07: false}

func unsupported(month era.Month, noun, version string) error {
	if callsVersionsInvalid.At(month) {
		return apierror.Invalidf("Version %q is invalid.", version)
	}
	return apierror.Invalidf("%s version %q is unsupported.", noun, version)
}

// withdrawn holds the versions that were reported refused sooner than isWithdrawn would guess, with the month.
var withdrawn = map[string]era.Month{
	"1.8.7-gke.0": 2018_02, "1.10.4-gke.0": 2018_07, "1.10.5-gke.0": 2018_08, "1.11.6-gke.2": 2019_03,
	"1.13.7-gke.8": 2019_10, "1.14.7-gke.10": 2019_10,
}

func isWithdrawn(month era.Month, version string) bool {
	if since, reported := withdrawn[version]; reported {
		return since <= month
	}
	wanted := numbers(version)
	return len(wanted) == 4 && wanted[2] < oldestPatch(wanted[1], monthsOn(month, -2), month)
}

// refusedMinor is the newest minor of which a full version was reported refused.
var refusedMinor = era.Table[int]{2024_04: 0, 2024_05: 25}

// oldestServed returns the oldest minor that a master can be given. A full version has a month of grace,
// since minors leave the channels and the regions on different days.
func oldestServed(month era.Month, name channel, alias string) int {
	served := month
	if len(numbers(alias)) == 4 {
		served = monthsOn(month, -1)
	}
	return max(refusedMinor.At(month)+1, min(offerOf(served, name).oldestMinor(), offerOf(served, noChannel).oldestMinor()))
}

func resolveMaster(month era.Month, name channel, alias string) (string, error) {
	offered := offerOf(month, name)
	switch alias {
	case "", "-":
		return offered.standard, nil
	case "latest":
		return offered.versions[0], nil
	}
	if err := checkServed(month, "Master", alias, oldestServed(month, name, alias)); err != nil {
		return "", err
	}
	// Next month's minors pass too, since some of the months in which they arrived are interpolated.
	if name != noChannel && name != rapid && minorOf(alias) > offerOf(monthsOn(month, 1), name).newestMinor() {
		return "", notInChannel(month, name)
	}
	return complete(month, alias, offered.versions), nil
}

func notInChannel(month era.Month, name channel) error {
	versions := slices.Clone(offerOf(month, name).versions)
	slices.Reverse(versions)
	return apierror.Invalidf("Master version must be one of %q channel supported versions [%s].", name, strings.Join(versions, ", "))
}

// enrols says which clusters get a channel that they did not ask for.
var enrols = era.Table[struct{ withoutVersion, withVersion bool }]{
	2020_12: {}, 2021_01: {withoutVersion: true}, 2023_06: {withoutVersion: true, withVersion: true},
}

// enrolment returns the channel of a new cluster, and the version to be looked up in it.
func enrolment(month era.Month, c *pb.Cluster) (channel, string) {
	alias, unasked := c.GetInitialClusterVersion(), enrols.At(month)
	switch explicit := c.GetReleaseChannel() != nil && (channelOf(c) != noChannel || !isAutopilot(c)); {
	case explicit || c.GetEnableKubernetesAlpha() || !unasked.withoutVersion:
		return channelOf(c), alias
	case alias == "" || alias == "-":
		return regular, alias
	case !unasked.withVersion && !isAutopilot(c):
		return noChannel, alias
	case alias == "latest":
		alias = offerOf(month, noChannel).versions[0]
	}
	for _, name := range []channel{stable, regular} {
		if offerOf(month, name).hasReached(alias) {
			return name, alias
		}
	}
	return rapid, alias
}

// hasReached reports whether a channel serves a version, or has moved past it.
func (o offer) hasReached(alias string) bool {
	return minorOf(alias) < o.oldestMinor() || compareVersions(newestOf(o.versions, 1, minorOf(alias)), alias) >= 0
}

var versionRules = clusterList{
	{
		Info: rule.Info{
			ID: "gke.cluster.release-channel", Fields: []string{"releaseChannel"},
			Does: "Enrols a cluster without a channel in REGULAR or, since 2023-06, in the most mature channel that serves its version. " +
				"An explicit UNSPECIFIED reads back as {}.",
			Advice: "Send UNSPECIFIED to opt out, and otherwise treat the channel as computed.",
			Evidence: rule.Recorded(connector+"89cddb32a9", connector+"226d02ff6a").
				Recorded("no channel for a cluster with a version in early 2023", module+"@4825be0cc", module+"@915b7976b").
				Inferred("the two months", "a dump of 2021-02 is the first with a channel, and Google's clients described the choice in 2023-05"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			name, alias := enrolment(f.Era, c)
			if name != noChannel {
				c.ReleaseChannel = &pb.ReleaseChannel{Channel: name}
			}
			// Once the channel is set, latest would mean another version.
			c.CurrentMasterVersion, _ = resolveMaster(f.Era, name, alias)
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.channel-default-only", Fields: []string{"initialClusterVersion"}, Until: 2020_03,
			Does:   "Refused a cluster in a channel whose version was not the channel's own. Only the minor version is compared.",
			Advice: "Send a channel or a version, not both.",
			Evidence: rule.Reported(module+"#383").Inferred("the start of the message", "only its end is known").
				Inferred("the month", "GoogleCloudPlatform/cloud-foundation-toolkit#555 tells of a like refusal in 2020-02"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			name, alias := channelOf(c), c.GetInitialClusterVersion()
			served := slices.Concat(offerOf(monthsOn(f.Era, -1), name).versions, offerOf(f.Era, name).versions)
			if name == noChannel || numbers(alias) == nil || newestOf(served, 1, minorOf(alias)) != "" {
				return nil
			}
			return apierror.Invalidf("Master version must be set to the default %s releaseChannel version %s.", name, offerOf(f.Era, name).standard)
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.patch-left-channel", Fields: []string{"initialClusterVersion"}, Since: 2020_03, Until: 2025_01,
			Does:   "Refused, in a channel that was named, a patch version that every channel had left behind two months before.",
			Advice: "Send only the minor version with a channel.",
			Evidence: rule.Reported("didier-durand/microservices-on-cloud-kubernetes#1").
				Inferred("the two months", "the lists in such refusals hold two or three patches of a minor version").
				Inferred("its end", "the calendar's later months are partly interpolated"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			if name := channelOf(c); name != noChannel && isWithdrawn(f.Era, c.GetInitialClusterVersion()) {
				return notInChannel(f.Era, name)
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.withdrawn-patch", Fields: []string{"initialClusterVersion"}, Until: 2022_01,
			Does:   "Refused a patch version that every channel had left behind two months before, or that is known to have gone sooner.",
			Advice: "Send only the minor version, such as 1.35.",
			Evidence: rule.Reported("gitpod-io/self-hosted#12", "elastic/cloud-on-k8s#550", "istio/istio.io#1766", "istio/istio.io#2283",
				"srinandan/istio-workshop#2", "DataDog/integrations-core#4762", "GoogleCloudPlatform/gke-networking-demos#37").
				Inferred("the two months", "patches went within weeks in these reports").
				Inferred("its end", "patches stay longer since, and the provider's tests pin one that is months old"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			if version := c.GetInitialClusterVersion(); isWithdrawn(f.Era, version) {
				return unsupported(f.Era, "Master", version)
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.version", Fields: []string{"initialClusterVersion"},
			Does: "Resolves latest, 1.X, 1.X.Y and no version at all to a full version that the channel served in that month, " +
				"and refuses a minor version that it did not serve.",
			Advice: "Treat the stored version as equal to any start of it, and expect it to move with auto-upgrades.",
			Evidence: rule.Recorded(connector+"89cddb32a9").Documented("the aliases", reference).
				Documented("each month's versions", releaseNotes, releaseSchedule).
				Inferred("some months' versions", "most defaults of RAPID and STABLE, and all after 2026-10, are interpolated").
				Reported("the refusals", "k0rdent/kcm#1796", "googlecloudrobotics/core#316", module+"#2177", "pluralsh/plural#1308"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			name, alias := enrolment(f.Era, c)
			_, err := resolveMaster(f.Era, name, alias)
			return err
		},
		Apply: func(_ facts, c *pb.Cluster) {
			c.InitialClusterVersion, c.CurrentNodeVersion = c.GetCurrentMasterVersion(), c.GetCurrentMasterVersion()
		},
	},
}

func resolveNodes(f poolFacts, alias string) (string, error) {
	master := f.cluster.GetCurrentMasterVersion()
	if alias == "" || alias == "-" || alias == "latest" || strings.HasPrefix(master+".", alias+".") || strings.HasPrefix(master, alias+"-") {
		return master, nil
	}
	if err := checkServed(f.Era, "Node", alias, 0); err != nil {
		return "", err
	}
	return complete(f.Era, alias, offerOf(f.Era, channelOf(f.cluster)).versions), nil
}

// aboveMaster is the refusal of nodes that are newer than their master, under the month in which each wording was seen.
var aboveMaster = era.Table[string]{
	2018_06: "desired node version %q cannot be greater than current master version %q.",
	2020_05: "Node version %q must not have a greater minor version than master version %q.",
}

var poolVersionRules = poolList{{
	Info: rule.Info{
		ID: "gke.pool.version", Fields: []string{"version"},
		Does: "Gives a pool the master's version or resolves its alias, " +
			"and refuses a minor version above the master's or too far below it.",
		Advice: "Upgrade the master first, and treat the stored version as equal to any start of it.",
		Evidence: rule.Reported(provider+"#6405", provider+"#1682", "rancher/gke-operator#492", "jetstack/terraform-google-gke-cluster#28").
			Documented("the aliases", reference),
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
			return apierror.Invalidf(aboveMaster.At(f.Era), version, master)
		case minorOf(version) < minorOf(master)-1 && p.GetManagement().GetAutoUpgrade():
			return apierror.Invalidf("Auto-upgrade is enabled, node version %q must be within one minor version of master version %q",
				version, master)
		}
		return nil
	},
}}
