package compute

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// instanceEndpoints serves the bastions and routers that stand beside private clusters. They are made,
// read and deleted, and never run. A cluster's own machines are not here, so lists and reads of those answer 501.
func instanceEndpoints() []api.Endpoint {
	templates := collection("global/instanceTemplates", "instanceTemplate", "")
	templates.Prepare = func(tx *state.Tx, _ string, doc plain.Doc) (plain.Doc, error) {
		return doc.With("properties", withInterfaces(tx, jsontree.MustParse(instanceDefaults).Patched(doc.Get("properties")))), nil
	}
	disks := collection("zones/*/disks", "disk", `{"status": "READY"}`)
	instances := collection("zones/*/instances", "instance", "")
	instances.Created = func(tx *state.Tx, r *plain.Request, doc plain.Doc) (plain.Doc, error) {
		base := jsontree.MustParse(instanceDefaults)
		if source := r.Query.Get("sourceInstanceTemplate"); source != "" {
			template, err := templates.Get(tx, byName(tx, "projects/"+tx.Project()+"/global/instanceTemplates/"+names.Last(source)))
			if err != nil {
				return doc, err
			}
			base = template.Get("properties")
		}
		if doc = base.Patched(doc); len(doc.Get("networkInterfaces").Items) > maxInterfaces {
			return doc, apierror.Invalidf("The emulator takes at most %d interfaces on an instance.", maxInterfaces)
		}
		doc, err := withDisks(tx, disks, r.Name, withAddresses(tx, withInterfaces(tx, doc)))
		if err != nil {
			return doc, err
		}
		machine := names.ComputeURL + names.Parent(r.Name) + "/machineTypes/" + names.Last(doc.Get("machineType").Text)
		return instances.Save(tx, r.Name, doc.Patched(plain.Texts("status", "RUNNING", "machineType", machine)))
	}
	instances.Deleting = func(tx *state.Tx, _ string, doc plain.Doc) error {
		for _, disk := range doc.Get("disks").Items {
			if name := names.Relative(disk.Get("source").Text); disk.Get("autoDelete").True() && names.Segment(name, "disks") != "" {
				disks.Remove(tx, name)
			}
		}
		return nil
	}
	guarded := *service
	guarded.Missing = func(_ *plain.Collection, name string) error {
		if clusterMachine().MatchString(names.Last(name)) {
			return apierror.Unimplemented("a cluster's own machines and disks, such as " + name)
		}
		return missing(name)
	}
	instances.Service, disks.Service = &guarded, &guarded
	endpoints := imageEndpoints()
	for _, e := range plain.Endpoints(templates, disks, instances) {
		if e.Verb == "PATCH" || e.Verb == "GET" && !strings.HasSuffix(e.Path, "/*}") {
			continue
		}
		endpoints = append(endpoints, api.Endpoint{Verb: e.Verb, Path: e.Path, Handle: func(tx *state.Tx, r *api.Request) (api.Response, error) {
			r.Params["name"] = byName(tx, r.Params["name"])
			return e.Handle(tx, r)
		}})
	}
	return endpoints
}

// byName resolves a resource that is given by its number, as the provider gives templates.
func byName(tx *state.Tx, name string) string {
	id := names.Last(name)
	if strings.Trim(id, "0123456789") == "" {
		for other, doc := range service.Table.All(tx, strings.TrimSuffix(name, id)) {
			if doc.Get("id").Text == id {
				return other
			}
		}
	}
	return name
}

const maxInterfaces = 100

var clusterMachine = lazy.Regexp(`^gk[e3]-|-(m|m-\d|s?w-\w+)$`)

const instanceDefaults = `{"canIpForward": false, "metadata": {"kind": "compute#metadata"}, "tags": {},
	"scheduling": {"automaticRestart": true, "onHostMaintenance": "MIGRATE", "preemptible": false, "provisioningModel": "STANDARD"}}`

// withInterfaces names a machine's interfaces, and gives each the network of its subnetwork.
func withInterfaces(tx *state.Tx, machine plain.Doc) plain.Doc {
	var all []plain.Doc
	for i, nic := range machine.Get("networkInterfaces").Items {
		if subnetwork := Subnetwork(tx, names.Relative(nic.Get("subnetwork").Text)); subnetwork != nil {
			nic = nic.With("network", jsontree.Text(subnetwork.Network))
		}
		all = append(all, withLinks(nic, "network", "subnetwork").With("name", jsontree.Text("nic"+strconv.Itoa(i))))
	}
	return machine.With("networkInterfaces", jsontree.List(all...))
}

// withAddresses gives each interface that has no internal address a free one, if there is any.
func withAddresses(tx *state.Tx, instance plain.Doc) plain.Doc {
	var all []plain.Doc
	taken := blocksInUse(tx)
	for _, nic := range instance.Get("networkInterfaces").Items {
		pool := poolOf(tx, nic.With("addressType", jsontree.Text("INTERNAL")))
		if address, found := firstFree(pool, pool.Addr().BitLen(), taken); found && nic.Get("networkIP").Text == "" {
			nic = nic.With("networkIP", jsontree.Text(address.String()))
			taken = append(taken, netip.PrefixFrom(address, address.BitLen()))
			slices.SortFunc(taken, byStart)
		}
		all = append(all, nic)
	}
	return instance.With("networkInterfaces", jsontree.List(all...))
}

// withDisks makes the disks that an instance describes, and attaches them.
func withDisks(tx *state.Tx, disks *plain.Collection, name string, instance plain.Doc) (plain.Doc, error) {
	var all []plain.Doc
	for i, attached := range instance.Get("disks").Items {
		attached = plain.Texts("type", "PERSISTENT", "mode", "READ_WRITE", "deviceName", "persistent-disk-"+strconv.Itoa(i)).Patched(attached)
		if wanted := attached.Get("initializeParams"); wanted.Exists() && attached.Get("type").Text == "PERSISTENT" {
			id, zone := names.Last(name), names.Parent(name)
			if i > 0 {
				id += "-" + strconv.Itoa(i)
			}
			kind := names.ComputeURL + zone + "/diskTypes/" + cmp.Or(names.Last(wanted.Get("diskType").Text), "pd-standard")
			sent := withLinks(wanted.Without("diskName", "diskType", "diskSizeGb"), "sourceImage").
				Patched(plain.Texts("sizeGb", cmp.Or(wanted.Get("diskSizeGb").Text, "10"), "type", kind))
			disk, err := disks.Create(tx, zone+"/disks/"+names.Last(cmp.Or(wanted.Get("diskName").Text, id)), sent)
			if err != nil {
				return instance, err
			}
			attached = attached.With("source", disk.Get("selfLink"))
		}
		all = append(all, withLinks(attached.Without("initializeParams"), "source"))
	}
	return instance.With("disks", jsontree.List(all...)), nil
}
