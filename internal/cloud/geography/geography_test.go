package geography

import (
	"slices"
	"strings"
	"testing"
)

func TestRegionsAndZones(t *testing.T) {
	for name, want := range map[string]struct{ region, zone bool }{
		"us-central1": {region: true}, "mars-north7": {region: true}, "europe-west10-a": {zone: true}, "global": {}, "us-central1-": {},
		"": {}, "us-central1-a/x": {},
		"us-central" + strings.Repeat("1", 53): {region: true}, "us-central" + strings.Repeat("1", 54): {},
		"us-central1-" + strings.Repeat("a", 51): {zone: true}, "us-central1-" + strings.Repeat("a", 52): {},
	} {
		if IsRegion(name) != want.region || IsZone(name) != want.zone {
			t.Errorf("%q: want %+v", name, want)
		}
	}
	if got := Zones("us-east1"); !slices.Equal(got, []string{"us-east1-b", "us-east1-c", "us-east1-d"}) {
		t.Errorf("us-east1 has %v", got)
	}
}

func TestEachRegionHasItsOwnZonesAndRange(t *testing.T) {
	taken := map[string]bool{AutoRange("mars-north7"): true}
	for _, region := range Regions {
		if taken[AutoRange(region.Name)] || RegionOf(Zones(region.Name)[0]) != region.Name {
			t.Errorf("%s has the range %s and the zones %v", region.Name, AutoRange(region.Name), Zones(region.Name))
		}
		taken[AutoRange(region.Name)] = true
	}
}
