package compute

import (
	"strings"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// givenSince dates the resources that every project starts with.
const givenSince = "2020-01-01T00:00:00.000-08:00"

func networks() *plain.Collection {
	c := collection("global/networks", "network",
		`{"routingConfig": {"routingMode": "REGIONAL"}, "networkFirewallPolicyEnforcementOrder": "AFTER_CLASSIC_FIREWALL"}`)
	c.GivenIDs = func(*state.Tx, string) []string { return []string{"default"} }
	c.Given = func(tx *state.Tx, name string) (plain.Doc, bool) {
		if names.Last(name) != "default" {
			return plain.Doc{}, false
		}
		doc := c.New(tx, name, plain.Texts("description", "Default network for the project"))
		return doc.With("autoCreateSubnetworks", jsontree.Flag(true)).With("creationTimestamp", jsontree.Text(givenSince)), true
	}
	c.Prepare = func(_ *state.Tx, name string, doc plain.Doc) (plain.Doc, error) {
		withID := names.ComputeURL + names.Parent(name) + "/networks/" + doc.Get("id").Text
		return doc.With("autoCreateSubnetworks", jsontree.Flag(doc.Get("autoCreateSubnetworks").True())).
			With("selfLinkWithId", jsontree.Text(withID)), nil
	}
	c.Deleting, c.Actions, c.Show = releaseNetwork, peeringActions(c), withPeeringStates
	return c
}

// releaseNetwork refuses while anything but its own automatic subnetworks is in a network.
func releaseNetwork(tx *state.Tx, name string, network plain.Doc) error {
	for user, doc := range service.Table.All(tx, "projects/"+names.Segment(name, "projects")+"/") {
		switch {
		case doc.Get("network").Text != names.ComputeURL+name:
		case network.Get("autoCreateSubnetworks").True() && strings.HasSuffix(user, "/subnetworks/"+names.Last(name)):
			service.Table.Delete(tx, user)
		default:
			return inUseBy("network", name, user)
		}
	}
	return nil
}

// Network returns a network that exists here, in whichever project, or nil.
func Network(tx *state.Tx, name string) *known.Network {
	doc, stored := service.Table.Everywhere().Get(tx, name)
	switch {
	case doc.Kind == jsontree.Object:
		legacy := doc.Get("IPv4Range").Text != ""
		return &known.Network{Name: name, Legacy: legacy, Custom: !legacy && !doc.Get("autoCreateSubnetworks").True()}
	case !stored && names.Last(name) == "default":
		return &known.Network{Name: name}
	default:
		return nil
	}
}

// automaticSubnetwork returns the subnetwork that an auto-mode network has in each region.
func automaticSubnetwork(tx *state.Tx, name string) *known.Subnetwork {
	region := names.Segment(name, "regions")
	network := Network(tx, names.Network(names.Segment(name, "projects"), names.Last(name)))
	if network == nil || network.Custom || network.Legacy || !geography.IsRegion(region) {
		return nil
	}
	// A real project's default subnetworks lack Private Google Access. Ours are
	// ready for use, since Dataproc's default image needs it.
	isDefault := names.Last(name) == "default"
	return &known.Subnetwork{Name: name, Network: network.Name, Range: geography.AutoRange(region), PrivateAccess: isDefault, Given: isDefault && !tx.Strict()}
}
