package dataproc

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/support/lazy"
)

// track is a minor version of the image or of the serverless runtime: 2.1 is 201.
type track int

func (t track) String() string { return strconv.Itoa(int(t)/100) + "." + strconv.Itoa(int(t)%100) }

const newestTrack track = 300

// mayBeComing reports whether a track could have appeared since the calendar was written.
func (t track) mayBeComing() bool { return t == 204 || t > newestTrack && t < 500 && t%100 < 10 }

// release is a subminor of a track: 2.1.20 is 201_020. A candidate counts as the one before subminor 0.
type release int

const candidate = -1

func (t track) at(subminor int) release { return release(int(t)*1000 + min(subminor, 998)) }

// image is a version of an image or, without a system, of a runtime.
type image struct {
	track    track
	subminor string // a number, a candidate such as 0-RC2, an alias such as prodcurrent, or nothing
	system   string
}

var imageSyntax = lazy.Regexp(`^(\d{1,2})\.(\d{1,2})(?:\.(\d{1,4}(?:-RC\d+)?|prod[a-z]+))?(?:-([a-z][\w-]{0,62}))?$`)

func parseImage(version string) (image, bool) {
	parts := imageSyntax().FindStringSubmatch(version)
	if parts == nil {
		return image{track: newestTrack}, false
	}
	major, _ := strconv.Atoi(parts[1])
	minor, _ := strconv.Atoi(parts[2])
	return image{track(major*100 + minor), parts[3], parts[4]}, true
}

func subminorNumber(subminor string) int {
	if n, err := strconv.Atoi(subminor); err == nil {
		return n
	}
	return candidate
}

func (i image) release() release { return i.track.at(subminorNumber(i.subminor)) }

func (i image) String() string {
	return strings.TrimSuffix(i.track.String()+"."+i.subminor+"-"+i.system, "-")
}

// resolvedImage returns the image of a cluster whose version has been resolved.
func resolvedImage(c *pb.Cluster) image {
	parsed, _ := parseImage(c.GetConfig().GetSoftwareConfig().GetImageVersion())
	return parsed
}

func trackOf(c *pb.Cluster) track { return resolvedImage(c).track }

// resolveImage returns the full version that an alias stands for in a month. What is no version stays as it is.
func resolveImage(month era.Month, version string) string {
	written := version
	if system, preview := strings.CutPrefix(version, "preview"); preview {
		written = previewTrack.At(month).String() + system
	}
	i, ok := parseImage(written)
	if !ok {
		return version
	}
	history := tracks[i.track]
	i.system = cmp.Or(history, tracks[newestTrack]).systemCalled(month, i.system)
	switch {
	case i.subminor != "" && !strings.HasPrefix(i.subminor, "prod"):
	case history == nil:
		i.subminor = "0"
	default:
		i.subminor = history.subminorBehind(month, i)
	}
	return i.String()
}

// systemCalled completes the name of a family, such as ubuntu or ubuntu-arm, with its release.
func (h *trackHistory) systemCalled(month era.Month, name string) string {
	if name == "" || name == "debian" {
		return h.debian.At(month)
	}
	for _, s := range h.systems {
		if name == s.code || name == strings.Map(dropDigit, s.code) {
			return s.code
		}
	}
	return name
}

func dropDigit(r rune) rune {
	if r >= '0' && r <= '9' {
		return -1
	}
	return r
}

func (h *trackHistory) system(code string) (system, bool) {
	if at := slices.IndexFunc(h.systems, func(s system) bool { return s.code == code }); at >= 0 {
		return h.systems[at], true
	}
	return system{}, code == "" // the first images had no suffix
}

// subminorBehind returns the subminor that an alias leads to.
func (h *trackHistory) subminorBehind(month era.Month, alias image) string {
	if h.inPreview.At(month) {
		return "0-RC" + strconv.Itoa(h.candidates.At(month))
	}
	newest := h.newest.At(month)
	if s, _ := h.system(alias.system); s.last != "" && newest > subminorNumber(s.last) {
		return s.last
	}
	if alias.subminor == "prodprevious" && newest > 0 {
		for newest--; isWithdrawn(era.Latest, alias.track.at(newest)); {
			newest--
		}
	}
	return strconv.Itoa(newest)
}

func isWithdrawn(month era.Month, r release) bool {
	for gone, releases := range withdrawn {
		if slices.Contains(releases, r) {
			return !until(gone).At(month)
		}
	}
	return false
}

// subminorsAhead is how far a subminor may lie beyond the calendar: about two years of releases.
const subminorsAhead = 100

// imageExists reports whether Google has, or may by now have, a resolved version.
func imageExists(month era.Month, version string) bool {
	i, ok := parseImage(version)
	history := tracks[i.track]
	if !ok || history == nil {
		return ok && i.track.mayBeComing()
	}
	s, listed := history.system(i.system)
	n := subminorNumber(i.subminor)
	return listed && !history.absent.At(month) && n <= history.newest.At(era.Latest)+subminorsAhead &&
		(s.first == 0 || n >= s.first) && (s.last == "" || n <= subminorNumber(s.last))
}
