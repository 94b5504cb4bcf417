package dataproc

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// track is a minor version of the image: 2.1 is 201.
type track int

func (t track) String() string { return strconv.Itoa(int(t)/100) + "." + strconv.Itoa(int(t)%100) }

const newestTrack track = 300

var defaultTrack = era.Table[track]{2021_10: 200, 2024_09: 202}

// previewTrack is the next track to be released.
var previewTrack = era.Table[track]{
	2018_03: 103, 2018_10: 104, 2019_10: 105, 2020_06: 200,
	2022_10: 201, 2023_10: 202, 2025_05: 203, 2025_09: 300,
}

// tracks holds each track's default system, the oldest subminor that is safe
// from log4j, and its newest subminor in the months where one was seen.
var tracks = map[track]struct {
	system string
	floor  int
	newest era.Table[int]
}{
	103: {"debian10", 95, era.Table[int]{2018_09: 7, 2022_01: 95, 2026_10: 96}},
	104: {"debian10", 77, era.Table[int]{2022_01: 77, 2026_10: 81}},
	105: {"debian10", 53, era.Table[int]{2022_01: 53, 2023_02: 82, 2026_10: 92}},
	200: {"debian10", 27, era.Table[int]{
		2021_10: 22, 2022_01: 29, 2022_09: 47, 2022_11: 50, 2023_02: 56, 2023_06: 68,
		2023_12: 87, 2024_06: 107, 2025_02: 133, 2025_08: 146, 2026_10: 161,
	}},
	201: {"debian11", 0, era.Table[int]{2023_02: 4, 2023_06: 16, 2023_12: 35, 2025_02: 81, 2025_08: 95, 2026_03: 112, 2026_10: 120}},
	202: {"debian12", 0, era.Table[int]{
		2023_12: 1, 2024_09: 38, 2025_02: 47, 2025_04: 52, 2025_08: 63, 2026_03: 80, 2026_06: 81, 2026_08: 84, 2026_10: 88,
	}},
	203: {"debian12", 0, era.Table[int]{2025_08: 9, 2026_03: 27, 2026_10: 37}},
	300: {"debian13", 0, era.Table[int]{2026_10: 3}},
}

// builds holds the end of the image's name for the versions where it was seen.
var builds = map[string]string{
	"2.0.22": "20210917-180200-rc01", "2.0.29": "20220109-050200-rc01", "2.0.47": "20220808-050200-rc01",
	"2.0.50": "20221026-170200-rc01", "2.0.107": "20240613-045107-rc01", "2.2.38": "20241018-045100-rc01",
	"2.2.47": "20250212-155100-rc01", "2.2.52": "20250305-155100-rc05", "2.2.81": "20260424-064834-rc01",
	"2.2.84": "20260619-045100-rc01", "2.2.88": "20260927-132849-rc01",
}

type image struct {
	track    track
	subminor string // a number, an alias such as prodcurrent, or nothing
	system   string
}

var imageSyntax = lazy.Regexp(`^(\d{1,2})\.(\d{1,2})(?:\.(\w+(?:-RC\d+)?))?(?:-([a-z][\w-]{0,62}))?$`)

func parseImage(version string) (image, bool) {
	parts := imageSyntax().FindStringSubmatch(version)
	if parts == nil {
		return image{track: newestTrack}, false
	}
	major, _ := strconv.Atoi(parts[1])
	minor, _ := strconv.Atoi(parts[2])
	return image{track(major*100 + minor), parts[3], parts[4]}, true
}

// trackOf returns the track of a cluster whose image version has been resolved.
func trackOf(c *pb.Cluster) track {
	version := c.GetConfig().GetSoftwareConfig().GetImageVersion()
	if len(version) > 3 && version[1] == '.' && version[3] == '.' { // the usual form, without the cost of a match
		if major, minor := track(version[0]-'0'), track(version[2]-'0'); major < 10 && minor < 10 {
			return major*100 + minor
		}
	}
	parsed, _ := parseImage(version)
	return parsed.track
}

func resolveImage(month era.Month, version string) string {
	if system, preview := strings.CutPrefix(version, "preview"); preview {
		version = previewTrack.At(month).String() + system
	}
	parsed, ok := parseImage(version)
	if !ok {
		return version
	}
	known := tracks[parsed.track]
	if parsed.subminor == "" || strings.HasPrefix(parsed.subminor, "prod") {
		newest := 0
		if known.newest != nil {
			newest = known.newest.At(month)
		}
		if parsed.subminor == "prodprevious" {
			newest = max(0, newest-1)
		}
		parsed.subminor = strconv.Itoa(newest)
	}
	return parsed.track.String() + "." + parsed.subminor + "-" + cmp.Or(parsed.system, known.system, tracks[newestTrack].system)
}

var systemAbbreviations = strings.NewReplacer("debian", "deb", "ubuntu", "ubu", "rocky", "roc")

func imageURL(f facts, c *pb.Cluster) string {
	parsed, _ := parseImage(software(c).GetImageVersion())
	build := builds[parsed.track.String()+"."+parsed.subminor]
	if build == "" {
		build = f.Era.Start().Format("20060102") + "-045100-rc01"
	}
	return fmt.Sprintf("%sprojects/cloud-dataproc/global/images/dataproc-%d-%d-%s-%s",
		names.ComputeURL, parsed.track/100, parsed.track%100, systemAbbreviations.Replace(parsed.system), build)
}

const imageField = "config.softwareConfig.imageVersion"

var imageRules = clusterList{
	{
		Info: rule.Info{
			ID: "dataproc.cluster.default-image", Fields: []string{imageField},
			Does:     "Picks the default image of the day: 2.0 until 2024-08, then 2.2. Many other defaults follow the image.",
			Advice:   "Pin a minor version, or new clusters will change when the default does.",
			Evidence: rule.Recorded(gcpdiag + "602cfd36 and @549e1367; " + connector + "ad25e7bc"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			field.Fill(&software(c).ImageVersion, defaultTrack.At(f.Era).String())
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.image-version", Fields: []string{imageField},
			Does:     "Resolves a minor version or an alias to a full version with its operating system, such as 2.2.88-debian12.",
			Advice:   "Treat the stored version as equal to any shorter form of it.",
			Evidence: rule.Reported(provider + "#4065, #2048 and #23207"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			software(c).ImageVersion = resolveImage(f.Era, software(c).GetImageVersion())
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.vulnerable-image", Fields: []string{imageField}, Since: 2022_04,
			Does:     "Refuses images from before the log4j fixes: below 1.3.95, 1.4.77, 1.5.53 and 2.0.27.",
			Advice:   "Ask for a minor version, which resolves to its newest subminor.",
			Evidence: rule.Reported("GoogleCloudPlatform/magic-modules#5919"),
		},
		Verify: func(_ facts, c *pb.Cluster) error {
			version := software(c).GetImageVersion()
			if trackOf(c) > 200 {
				return nil
			}
			parsed, _ := parseImage(version)
			if subminor, err := strconv.Atoi(parsed.subminor); parsed.track >= 103 && (err != nil || subminor >= tracks[parsed.track].floor) {
				return nil
			}
			return apierror.Invalidf("Selected software image version %s is vulnerable to remote code execution due to a log4j "+
				"vulnerability (CVE-2021-44228) and cannot be used to create new clusters. Please upgrade to image versions >=1.3.95, "+
				">=1.4.77, >=1.5.53, or >=2.0.27. For more information, see https://cloud.google.com/dataproc/docs/guides/recreate-cluster", version)
		},
	},
}
