package fakes_test

import (
	"fmt"
	"net/url"
	"testing"
)

const (
	computeProject = "/compute/v1/projects/p"
	networks       = computeProject + "/global/networks"
	subnetworks    = computeProject + "/regions/us-central1/subnetworks"
)

func TestNetworks(t *testing.T) {
	compute := client(t, "compute")
	compute.Try("GET", networks+"/n", "").Refused(404, "The resource 'projects/p/global/networks/n' was not found")
	operation := compute.Do("POST", networks, `{"name": "n"}`).Get("name").Text
	compute.Do("POST", computeProject+"/global/operations/"+operation+"/wait", "").Has(want{"status": `"DONE"`})
	compute.Try("POST", networks, `{"name": "n"}`).Refused(409, "already exists")
	compute.Try("POST", networks, `{"name": "N"}`).Refused(400, "Must be a match of regex")
	compute.Get(networks).Has(want{"items[0].name": `"n"`, "items[1].name": `"default"`, "items[2]": ""})

	subnetwork := func(name, network, block string) string {
		return fmt.Sprintf(`{"name": %q, "network": %q, "ipCidrRange": %q}`, name, network, block)
	}
	compute.Do("POST", subnetworks, subnetwork("s", "n", "10.0.0.0/16"))
	compute.Get(subnetworks + "/s").Has(want{"gatewayAddress": `"10.0.0.1"`, "network": `"https://www.googleapis.com` + networks + `/n"`})
	compute.Try("POST", subnetworks, subnetwork("t", "n", "10.0.8.0/24")).Refused(400, "conflicts with existing subnetwork 's'")
	compute.Try("POST", subnetworks, subnetwork("t", "n", "10.1.0.1/24")).Refused(400, "Must be a CIDR address range")
	compute.Try("POST", subnetworks, subnetwork("t", "none", "10.1.0.0/24")).Refused(404, "networks/none")

	compute.Try("DELETE", networks+"/n", "").Refused(400, "is already being used by")
	compute.Do("DELETE", subnetworks+"/s", "")
	compute.Do("DELETE", networks+"/n", "")
}

func TestAutomaticSubnetworks(t *testing.T) {
	compute := client(t, "compute")
	compute.Get(subnetworks + "/default").Has(want{"ipCidrRange": `"10.128.0.0/20"`, "privateIpGoogleAccess": "true"})
	compute.Do("POST", networks, `{"name": "auto", "autoCreateSubnetworks": true}`)
	compute.Get(subnetworks + "/auto").Has(want{"privateIpGoogleAccess": "false"})
	compute.Do("POST", subnetworks+"/auto/setPrivateIpGoogleAccess", `{"privateIpGoogleAccess": true}`)
	for _, name := range []string{"/auto", "/default"} {
		compute.Do("DELETE", networks+name, "")
		compute.Try("GET", networks+name, "").Refused(404, "was not found")
		compute.Try("GET", subnetworks+name, "").Refused(404, "was not found")
	}
}

func TestFirewallsAndPlaces(t *testing.T) {
	compute := client(t, "compute")
	compute.Do("POST", computeProject+"/global/firewalls", `{"name": "f"}`)
	compute.Get("/compute/beta/projects/p/global/firewalls/f").Has(want{"priority": "1000", "direction": `"INGRESS"`})
	compute.Get(computeProject + "/zones?filter=" + url.QueryEscape("name eq us-east1-.*")).Has(want{"items[0].name": `"us-east1-b"`, "items[3]": ""})
	compute.Try("GET", computeProject+"/zones?filter="+url.QueryEscape("a=b OR c=d"), "").Refused(501, "list filter")
	compute.Try("GET", computeProject+"/zones/nowhere", "").Refused(404, "was not found")
}

func TestAReservationHasNoBlocks(t *testing.T) {
	compute := client(t, "compute")
	const reservations = computeProject + "/zones/us-central1-f/reservations"
	compute.Try("GET", reservations+"/r/reservationBlocks", "").Refused(404, "was not found")
	compute.Do("POST", reservations, `{"name": "r"}`)
	compute.Get(reservations + "/r/reservationBlocks").Has(want{"items": ""})
}

func TestAnInstanceFromATemplate(t *testing.T) {
	compute := client(t, "compute")
	const zone = computeProject + "/zones/us-central1-a"
	image := compute.Get("/compute/v1/projects/debian-cloud/global/images/family/debian-12").Get("selfLink").String()
	made := compute.Do("POST", computeProject+"/global/instanceTemplates", `{"name": "t", "properties": {"machineType": "e2-small",
		"scheduling": {"nodeAffinities": [null]},
		"disks": [{"boot": true, "autoDelete": true, "initializeParams": {"sourceImage": `+image+`}}],
		"networkInterfaces": [{"subnetwork": "projects/p/regions/us-central1/subnetworks/default"}]}}`)
	compute.Get(computeProject + "/global/instanceTemplates/" + made.Get("targetId").Text).Has(want{"name": `"t"`})
	compute.Try("POST", zone+"/instances?sourceInstanceTemplate=none", `{"name": "bastion"}`).Refused(404, "instanceTemplates/none")
	compute.Do("POST", zone+"/instances?sourceInstanceTemplate=global/instanceTemplates/t", `{"name": "bastion", "canIpForward": true}`)
	compute.Get(zone + "/instances/bastion").Has(want{
		"scheduling.nodeAffinities[0]": "", "canIpForward": "true", "machineType": `"https://www.googleapis.com` + zone + `/machineTypes/e2-small"`,
		"networkInterfaces[0].networkIP": `"10.128.0.2"`,
		"networkInterfaces[0].network":   `"https://www.googleapis.com` + networks + `/default"`,
	})
	compute.Get(zone + "/disks/bastion").Has(want{"sourceImage": image, "sizeGb": `"10"`})
	compute.Do("DELETE", zone+"/instances/bastion", "")
	compute.Try("GET", zone+"/disks/bastion", "").Refused(404, "was not found")

	compute.Try("GET", zone+"/instances/etl-m", "").Refused(501, "a cluster's own machines")
	compute.Try("GET", zone+"/instances", "").Refused(501, "instances")
}

func TestEachInterfaceGetsItsOwnAddress(t *testing.T) {
	compute := client(t, "compute")
	const instances = computeProject + "/zones/us-central1-a/instances"
	compute.Do("POST", networks, `{"name": "auto", "autoCreateSubnetworks": true}`)
	compute.Do("POST", instances, `{"name": "router", "networkInterfaces": [
		{"network": "projects/p/global/networks/default"}, {"network": "projects/p/global/networks/auto"}]}`)
	compute.Get(instances + "/router").Has(want{"networkInterfaces[0].networkIP": `"10.0.0.2"`, "networkInterfaces[1].networkIP": `"10.0.0.3"`})
}
