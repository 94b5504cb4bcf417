// Package names takes Google's resource names and URLs apart.
package names

import (
	"cmp"
	"strings"
)

// ComputeURL starts the full URL of a Compute resource.
const ComputeURL = "https://www.googleapis.com/compute/v1/"

// MaxProjectID is the emulator's limit in bytes, since the id is copied into many URLs. Google's is 30, and a domain before it.
const MaxProjectID = 300

// Segment returns the id that follows a collection in a name or URL; "" if none does.
func Segment(name, collection string) string {
	previous := ""
	for part := range strings.SplitSeq(name, "/") {
		if previous == collection {
			return part
		}
		previous = part
	}
	return ""
}

// Last returns what follows the last slash.
func Last(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

// Parent returns a name less its last collection and id.
func Parent(name string) string {
	for range 2 {
		name = name[:max(0, strings.LastIndexByte(name, '/'))]
	}
	return name
}

// Relative returns a URL from "projects/" on; anything else as it is.
func Relative(url string) string {
	if strings.HasPrefix(url, "projects/") {
		return url
	}
	if i := strings.Index(url, "/projects/"); i >= 0 {
		return url[i+1:]
	}
	return url
}

// Match reads a name against a pattern such as "projects/*/regions|locations/*",
// and returns what the stars stood for. A star never matches nothing.
func Match(pattern, name string) (ids []string, ok bool) {
	wanted, parts := strings.Split(pattern, "/"), strings.Split(name, "/")
	if len(wanted) != len(parts) {
		return nil, false
	}
	for i, part := range parts {
		switch {
		case part == "" || strings.Contains(part, "|") && wanted[i] != "*":
			return nil, false
		case wanted[i] == "*":
			ids = append(ids, part)
		case !strings.Contains("|"+wanted[i]+"|", "|"+part+"|"):
			return nil, false
		}
	}
	return ids, true
}

// Network returns projects/P/global/networks/N for a network given in any form.
func Network(project, network string) string {
	return "projects/" + cmp.Or(Segment(network, "projects"), project) + "/global/networks/" + Last(network)
}

// Subnetwork returns projects/P/regions/R/subnetworks/S for a subnetwork given in any form.
func Subnetwork(project, region, subnetwork string) string {
	return "projects/" + cmp.Or(Segment(subnetwork, "projects"), project) +
		"/regions/" + cmp.Or(Segment(subnetwork, "regions"), region) + "/subnetworks/" + Last(subnetwork)
}
