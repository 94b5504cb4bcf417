package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/triage/placeholder"
	"github.com/emulator/emulator/internal/wire/schema"
)

// standIn is a placeholder in a role, such as "project".
type standIn struct{ role, placeholder string }

// standIns are the valid names that replay has made up.
type standIns struct {
	names    map[standIn]string
	taken    map[string]int    // how many each role has
	replacer *strings.Replacer // of all names; nil until it is needed
}

func (s *standIns) add(key standIn, name string) {
	s.names[key], s.replacer = name, nil
	s.taken[key.role]++
}

// writeInto puts the stand-ins into a text of Google's, the longest placeholder first.
func (s *standIns) writeInto(text string) string {
	if s.replacer == nil {
		var pairs []string
		for _, key := range slices.SortedFunc(maps.Keys(s.names), func(a, b standIn) int {
			return cmp.Or(len(b.placeholder)-len(a.placeholder), strings.Compare(a.role, b.role))
		}) {
			pairs = append(pairs, key.placeholder, s.names[key])
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	return s.replacer.Replace(text)
}

// roles gives the role of an id by the collection before it, or by its field.
var roles = map[string]string{
	"projects": "project", "projectId": "project", "project": "project", "workloadPool": "project",
	"regions": "region", "region": "region", "zones": "zone", "zone": "zone", "zoneUri": "zone",
	"locations": "location", "location": "location",
	"clusters": "cluster", "clusterName": "cluster", "clusterId": "cluster",
	"nodePools": "pool", "nodePoolId": "pool", "desiredNodePoolId": "pool",
	"networks": "network", "network": "network", "networkUri": "network",
	"subnetworks": "subnetwork", "subnetwork": "subnetwork", "subnetworkUri": "subnetwork",
	"autoscalingPolicies": "policy", "policyUri": "policy", "configBucket": "bucket", "tempBucket": "bucket", "stagingBucket": "bucket",
	"serviceAccount": "account",
}

// roleOf returns the role of a field that takes a bare name; "" if no made-up one would do, as for a version.
func roleOf(owner *schema.Message, f *schema.Field) string {
	switch kind := owner.Name[strings.LastIndexByte(owner.Name, '.')+1:]; {
	case f.Name == "name" && kind == "Cluster":
		return "cluster"
	case f.Name == "name" && (kind == "NodePool" || kind == "UpdateNodePoolRequest"):
		return "pool"
	case f.Name == "id" && kind == "AutoscalingPolicy":
		return "policy"
	case f.Name == "locations":
		return "zone"
	case roles[f.Name] != "":
		return roles[f.Name]
	case f.Name == "executableFile" || strings.HasSuffix(f.Name, "FileUri"):
		return "file"
	case f.Map, f.Name == "tags", f.Name == "name", f.Name == "id",
		strings.HasSuffix(f.Name, "Id"), strings.HasSuffix(f.Name, "RangeName"):
		return "id"
	default:
		return ""
	}
}

func (s *session) replaceID(role, id string) string {
	isPlace := role == "region" || role == "zone" || role == "location"
	isUnnamed := (isPlace || role == "project") && id != strings.ToLower(id) && id == strings.ToUpper(id) ||
		(isPlace || role == "account") && (placeholder.CrossedOut().MatchString(id) || unnamedPlace().MatchString(id))
	if !isUnnamed && !s.isPlaceholder(id) {
		return id
	}
	key := standIn{role, id}
	if _, known := s.standIns.names[key]; !known {
		s.standIns.add(key, s.newStandIn(role, id))
		s.assume("%s is a placeholder; %s stands for it", id, s.standIns.names[key])
	}
	return s.standIns.names[key]
}

var unnamedPlace = lazy.Regexp(`^(?:(?:my|your|some|gcp)[-_]?)?(?:region|zone|location)(?:[-_]?(?:id|name))?$|xx`)

func (s *session) newStandIn(role, written string) string {
	// The body follows the path, or the two would disagree.
	inPath := func(id string) string {
		for _, r := range []string{role, "region", "zone", "location"} {
			if known := s.standIns.names[standIn{r, id}]; known != "" {
				return known
			}
		}
		if id == written {
			return ""
		}
		return id
	}
	path := paste.Unescape(s.current.Path)
	location := inPath(locationOf(path))
	if !geography.IsRegion(geography.RegionOf(location)) {
		location = "us-central1"
		if zone := names.Last(s.current.Body.At("config.gceClusterConfig.zoneUri").Text); geography.IsZone(zone) {
			location = geography.RegionOf(zone)
		}
	}
	switch {
	case role == "project":
		return cmp.Or(inPath(names.Segment(path, "projects")), "my-project")
	case role == "zone" && geography.IsZone(location), role == "location" && !strings.Contains(strings.ToLower(written), "zone"):
		return location
	case role == "zone", role == "location":
		return geography.Zones(geography.RegionOf(location))[0]
	case role == "region":
		return geography.RegionOf(location)
	case role == "account":
		return "my-account@" + cmp.Or(inPath(names.Segment(path, "projects")), "my-project") + ".iam.gserviceaccount.com"
	case role == "file":
		return "gs://my-bucket/my-file"
	}
	if kept := placeholder.Marked().ReplaceAllString(written, ""); kept != "" && kept != written && kept == strings.ToLower(kept) {
		return placeholder.Marked().ReplaceAllString(written, "redacted")
	}
	if taken := s.standIns.taken[role]; taken > 0 {
		return fmt.Sprintf("my-%s-%d", role, taken+1)
	}
	return "my-" + role
}
