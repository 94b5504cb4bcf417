package gke_test

import (
	"net/url"
	"slices"
	"testing"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

const usable = "/v1/projects/p/aggregated/usableSubnetworks"

func TestUsableSubnetworksComeInPages(t *testing.T) {
	_, gke := start(t)
	addSubnetwork(gke, "10.0.0.0/24", "10.4.0.0/14")
	var paged []jsontree.Value
	for token := ""; token != "" || paged == nil; {
		page := gke.Get(usable + "?pageSize=10&pageToken=" + url.QueryEscape(token))
		paged, token = append(paged, page.Get("subnetworks").Items...), page.Get("nextPageToken").Text
	}
	gke.Get(usable).Has(want{"subnetworks": jsontree.List(paged...).String()})
	made := slices.DeleteFunc(paged, func(s jsontree.Value) bool { return s.Get("network").Text == "projects/p/global/networks/default" })
	want{
		"[0].subnetwork": `"projects/p/regions/us-central1/subnetworks/s"`, "[1]": "",
		"[0].secondaryIpRanges": `[{"rangeName": "pods", "ipCidrRange": "10.4.0.0/14"}]`,
	}.Check(t, "those that were made", jsontree.List(made...))
	gke.Try("GET", usable+"?pageToken=x", "").Refused(400, "token")
}

func TestUsableSubnetworksOfAHostProject(t *testing.T) {
	_, gke := start(t)
	gke.Get(usable + "?filter=networkProjectId=host").Has(want{"subnetworks[0].network": `"projects/host/global/networks/default"`})
	for _, filter := range []string{"region=x", "networkProjectId="} {
		gke.Try("GET", usable+"?filter="+filter, "").Refused(400, "can only be networkProjectId=PROJECT")
	}
}
