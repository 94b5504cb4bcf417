package browsertest_test

import "testing"

const twoPools = `{"cluster": {"name": "web", "nodePools": [{"name": "small"}, {"name": "large", "config": {"diskSizeGb": 321}}]}}`

func TestResourcesCanBeSearchedAndFolded(t *testing.T) {
	b := start(t)
	b.open("#resources")
	b.sees(".note", "No resources yet")
	b.create("etl")
	b.dataproc.API("container").Do("POST", gkeClusters, twoPools)
	b.enter(search, "nothing-like-it")
	b.sees(".note", "No resource matches")
	b.enter(search, "node-pool")
	b.seesRows(2)
	b.press(rows, "web › large")
	b.sees(".record", "gke.node-pool")
	b.press(".record a", "Its cluster")
	b.sees(".record summary", "nodePools 2 items")
	b.seesNo(".leaf", "diskSizeGb")
	b.enter(".tree input", "disk_size_gb 321")
	b.expect(`all(".pair").map((e) => e.textContent)`, "nodePools[1].config.diskSizeGb321")
	b.enter(".tree input", "")

	b.press(".record summary", "locations")
	b.check(b.emulator.Drift(gkeClusters+"/web", []byte(`{"locations": ["us-central1-f"], "status": "DEGRADED"}`)))
	b.poll()
	b.sees(".leaf", "us-central1-f")
	b.sees(".record .badge.failed", "DEGRADED")
	b.expect(`document.activeElement.title`, "locations")
}

func TestALinkToADeletedResourceSaysSo(t *testing.T) {
	b := start(t)
	b.create("kept", "doomed")
	b.open("#resources?search=dataproc.cluster")
	b.press(rows, "doomed")
	b.sees(".record h2", "doomed")
	b.dataproc.Do("DELETE", clusters+"/doomed", "")
	b.open(b.evaluate("location.hash"))
	b.sees(".record", "This resource is gone")
	b.sees(rows+":only-child:not([aria-current])", "kept")
	b.expect(`one("[name=search]").value`, "dataproc.cluster")
}
