package compute

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

func subnetworks() *plain.Collection {
	c := collection("regions/*/subnetworks", "subnetwork", `{
		"privateIpGoogleAccess": false, "privateIpv6GoogleAccess": "DISABLE_GOOGLE_ACCESS",
		"purpose": "PRIVATE", "stackType": "IPV4_ONLY"}`)
	c.Prepare = prepareSubnetwork
	c.GivenIDs = func(tx *state.Tx, _ string) []string {
		ids := []string{"default"}
		for name := range service.Table.Names(tx, "projects/"+tx.Project()+"/global/networks/") {
			if id := names.Last(name); id != "default" {
				ids = append(ids, id)
			}
		}
		return ids
	}
	c.Given = func(tx *state.Tx, name string) (plain.Doc, bool) {
		automatic := automaticSubnetwork(tx, name)
		if automatic == nil {
			return plain.Doc{}, false
		}
		doc := c.New(tx, name, plain.Texts("network", names.ComputeURL+automatic.Network, "ipCidrRange", automatic.Range))
		return withDerived(name, doc.With("privateIpGoogleAccess", jsontree.Flag(automatic.PrivateAccess)).
			With("creationTimestamp", jsontree.Text(givenSince))), true
	}
	set := func(verb, field string, unset jsontree.Value) plain.Action {
		return func(tx *state.Tx, name string, doc, body plain.Doc) (plain.Doc, error) {
			value := body.Get(field)
			if !value.Exists() {
				value = unset
			}
			doc, err := c.Save(tx, name, doc.With(field, value))
			return c.Done(tx, verb, name, doc), err
		}
	}
	c.Actions = map[string]plain.Action{
		"POST /setPrivateIpGoogleAccess": set("setPrivateIpGoogleAccess", "privateIpGoogleAccess", jsontree.Flag(false)),
		"POST /expandIpCidrRange":        set("expandIpCidrRange", "ipCidrRange", jsontree.Text("")),
		"GET /getIamPolicy":              func(tx *state.Tx, name string, _, _ plain.Doc) (plain.Doc, error) { return plain.Policy(tx, name), nil },
		"POST /setIamPolicy": func(tx *state.Tx, name string, _, body plain.Doc) (plain.Doc, error) {
			return plain.SetPolicy(tx, name, body.Get("policy"))
		},
	}
	return c
}

func prepareSubnetwork(tx *state.Tx, name string, doc plain.Doc) (plain.Doc, error) {
	doc, err := withNetwork(tx, doc)
	if err != nil {
		return doc, err
	}
	own, err := rangesOf(doc)
	if err != nil {
		return doc, err
	}
	for other, sibling := range service.Table.All(tx, "projects/"+names.Segment(name, "projects")+"/regions/") {
		if other == name || !strings.Contains(other, "/subnetworks/") || !sibling.Get("network").Equal(doc.Get("network")) {
			continue
		}
		taken, _ := rangesOf(sibling)
		for _, mine := range own {
			if slices.ContainsFunc(taken, mine.Overlaps) {
				return doc, apierror.Invalidf("Invalid IPCidrRange: %s conflicts with existing subnetwork '%s' in region '%s'.",
					mine, names.Last(other), names.Segment(other, "regions")).WithReason("invalid")
			}
		}
	}
	return withDerived(name, doc), nil
}

const maxSecondaryRanges = 1000

func rangesOf(subnetwork plain.Doc) ([]netip.Prefix, error) {
	secondary := subnetwork.Get("secondaryIpRanges").Items
	if len(secondary) > maxSecondaryRanges {
		return nil, apierror.Invalidf("The emulator takes at most %d secondary ranges in a subnetwork.", maxSecondaryRanges)
	}
	var ranges []netip.Prefix
	for _, holder := range append([]plain.Doc{subnetwork}, secondary...) {
		text := holder.Get("ipCidrRange").Text
		if text == "" && (holder.Get("stackType").Text == "IPV6_ONLY" || holder.Get("reservedInternalRange").Exists()) {
			continue
		}
		prefix, err := netip.ParsePrefix(text)
		if err != nil || prefix != prefix.Masked() {
			return nil, invalidField("ipCidrRange", text, "Must be a CIDR address range.")
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}

func withDerived(name string, doc plain.Doc) plain.Doc {
	doc = doc.With("fingerprint", jsontree.Text(mint.Source(doc.Without("fingerprint").String()).Letters("fingerprint", 11)+"="))
	if primary, err := netip.ParsePrefix(doc.Get("ipCidrRange").Text); err == nil {
		doc = doc.With("gatewayAddress", jsontree.Text(primary.Addr().Next().String()))
	}
	block := mint.Source(name).Digits("ipv6", 4)
	switch doc.Get("ipv6AccessType").Text {
	case "EXTERNAL":
		return doc.With("externalIpv6Prefix", jsontree.Text("2600:1900:4000:"+block+":0:0:0:0/64"))
	case "INTERNAL":
		return doc.With("internalIpv6Prefix", jsontree.Text("fd20:1:2:"+block+":0:0:0:0/64"))
	default:
		return doc
	}
}

// Subnetwork returns a subnetwork that exists here, in whichever project, or nil.
func Subnetwork(tx *state.Tx, name string) *known.Subnetwork {
	doc, stored := service.Table.Everywhere().Get(tx, name)
	if !stored {
		return automaticSubnetwork(tx, name)
	}
	if doc.Kind != jsontree.Object {
		return nil
	}
	return asSubnetwork(name, doc)
}

func asSubnetwork(name string, doc plain.Doc) *known.Subnetwork {
	subnetwork := &known.Subnetwork{
		Name: name, Network: names.Relative(doc.Get("network").Text), Range: doc.Get("ipCidrRange").Text,
		PrivateAccess: doc.Get("privateIpGoogleAccess").True(), Secondary: map[string]string{},
		IPv6Access: doc.Get("ipv6AccessType").Text,
		IPv6Range:  cmp.Or(doc.Get("externalIpv6Prefix").Text, doc.Get("internalIpv6Prefix").Text),
	}
	for _, secondary := range doc.Get("secondaryIpRanges").Items {
		subnetwork.Secondary[secondary.Get("rangeName").Text] = secondary.Get("ipCidrRange").Text
	}
	return subnetwork
}

// Subnetworks returns the subnetworks that were made in a project.
func Subnetworks(tx *state.Tx, project string) []*known.Subnetwork {
	var all []*known.Subnetwork
	for name, doc := range service.Table.Everywhere().All(tx, "projects/"+project+"/regions/") {
		if doc.Get("kind").Text == "compute#subnetwork" {
			all = append(all, asSubnetwork(name, doc))
		}
	}
	return all
}

// Namesakes returns the subnetworks that were made under a subnetwork's name in the other regions of its project.
func Namesakes(tx *state.Tx, name string) (found []*known.Subnetwork) {
	ending := "/subnetworks/" + names.Last(name)
	for other := range service.Table.Everywhere().Names(tx, "projects/"+names.Segment(name, "projects")+"/regions/") {
		if other != name && strings.HasSuffix(other, ending) {
			if s := Subnetwork(tx, other); s != nil {
				found = append(found, s)
			}
		}
	}
	return found
}
