// Package geography knows Google Cloud's regions and zones.
package geography

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

// Region is one region that we know of.
type Region struct {
	Name string
	// AutoRange is the subnetwork that an auto-mode network has here.
	AutoRange string
}

// Regions lists the regions in alphabetical order. Others exist if their names
// are well formed, since Google keeps adding them.
var Regions = []Region{
	{"africa-south1", "10.218.0.0/20"}, {"asia-east1", "10.140.0.0/20"}, {"asia-east2", "10.170.0.0/20"},
	{"asia-northeast1", "10.146.0.0/20"}, {"asia-northeast2", "10.174.0.0/20"}, {"asia-northeast3", "10.178.0.0/20"},
	{"asia-south1", "10.160.0.0/20"}, {"asia-south2", "10.190.0.0/20"}, {"asia-southeast1", "10.148.0.0/20"},
	{"asia-southeast2", "10.184.0.0/20"}, {"australia-southeast1", "10.152.0.0/20"}, {"australia-southeast2", "10.192.0.0/20"},
	{"europe-central2", "10.186.0.0/20"}, {"europe-north1", "10.166.0.0/20"}, {"europe-north2", "10.226.0.0/20"},
	{"europe-southwest1", "10.204.0.0/20"}, {"europe-west1", "10.132.0.0/20"}, {"europe-west10", "10.214.0.0/20"},
	{"europe-west12", "10.210.0.0/20"}, {"europe-west2", "10.154.0.0/20"}, {"europe-west3", "10.156.0.0/20"},
	{"europe-west4", "10.164.0.0/20"}, {"europe-west6", "10.172.0.0/20"}, {"europe-west8", "10.198.0.0/20"},
	{"europe-west9", "10.200.0.0/20"}, {"me-central1", "10.212.0.0/20"}, {"me-central2", "10.216.0.0/20"},
	{"me-west1", "10.208.0.0/20"}, {"northamerica-northeast1", "10.162.0.0/20"}, {"northamerica-northeast2", "10.188.0.0/20"},
	{"northamerica-south1", "10.224.0.0/20"}, {"southamerica-east1", "10.158.0.0/20"}, {"southamerica-west1", "10.194.0.0/20"},
	{"us-central1", "10.128.0.0/20"}, {"us-east1", "10.142.0.0/20"}, {"us-east4", "10.150.0.0/20"},
	{"us-east5", "10.202.0.0/20"}, {"us-south1", "10.206.0.0/20"}, {"us-west1", "10.138.0.0/20"},
	{"us-west2", "10.168.0.0/20"}, {"us-west3", "10.180.0.0/20"}, {"us-west4", "10.182.0.0/20"},
}

var regionSyntax = lazy.Regexp(`^[a-z]+(-[a-z]+)+\d+$`)

// maxName is the longest name that Compute gives anything. A location is copied into many URLs.
const maxName = 63

// IsRegion reports whether a name is formed like a region's.
func IsRegion(name string) bool { return len(name) <= maxName && regionSyntax().MatchString(name) }

// IsZone reports whether a name is formed like a zone's.
func IsZone(name string) bool {
	i := strings.LastIndexByte(name, '-')
	return len(name) <= maxName && i > 0 && i < len(name)-1 && IsRegion(name[:i]) && !strings.Contains(name, "/")
}

// RegionOf returns the region of a zone, and anything else as it is.
func RegionOf(location string) string {
	if IsZone(location) {
		return location[:strings.LastIndexByte(location, '-')]
	}
	return location
}

// Zones returns a region's zones.
func Zones(region string) []string {
	letters := "abc"
	switch region {
	case "us-central1":
		letters = "abcf"
	case "us-east1", "europe-west1":
		letters = "bcd"
	}
	zones := make([]string, len(letters))
	for i := range zones {
		zones[i] = region + "-" + letters[i:i+1]
	}
	return zones
}

// AutoRange returns the subnetwork that an auto-mode network has in a region.
func AutoRange(region string) string {
	if i := slices.IndexFunc(Regions, func(r Region) bool { return r.Name == region }); i >= 0 {
		return Regions[i].AutoRange
	}
	return "10.252.0.0/20"
}
