package gke_test

import (
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/front/api"
)

func TestCancelAndComplete(t *testing.T) {
	_, gke := start(t)
	slow := gke.With(api.OperationTimeHeader, "1h")
	upgrade := slow.Do("PUT", pool, `{"upgradeSettings": {"strategy": "BLUE_GREEN"}}`)
	gke.Do("POST", pool+":completeUpgrade", `{}`)
	poll(gke, upgrade).Has(want{"status": `"DONE"`, "statusMessage": ""})
	gke.Try("POST", pool+":completeUpgrade", `{}`).Refused(400, "no blue-green upgrade")
	upgrade = slow.Do("PUT", pool, `{"tags": {}}`)
	gke.Do("POST", location+"/operations/"+upgrade.Get("name").Text+":cancel", `{}`)
	poll(gke, upgrade).Has(want{"status": `"DONE"`, "error.code": `10`})
	deletion := slow.Do("DELETE", cluster, "")
	gke.Try("POST", location+"/operations/"+deletion.Get("name").Text+":cancel", `{}`).Refused(400, "cannot be cancelled")
}

func TestOperationsAreReadAndListed(t *testing.T) {
	_, gke := start(t)
	id := gke.Do("PUT", pool, `{"tags": {}}`).Get("name")
	gke.Get("/v1/projects/p/zones/us-central1-a/operations/" + id.Text).Has(want{
		"operationType": `"UPGRADE_NODES"`, "progress.metrics[0]": `{"name": "NODES_TOTAL", "intValue": "2"}`,
	})
	beta := gke.Get("/v1beta1/projects/p/locations/us-central1-a/operations/" + id.Text)
	if !strings.Contains(beta.Get("selfLink").Text, "/v1beta1/") {
		t.Errorf("the link of %s is not beta's", beta.Body)
	}
	if listed := gke.Get(location + "/operations").Get("operations").Items; len(listed) != 2 {
		t.Errorf("%d operations are listed, want 2", len(listed))
	}
	gke.Get("/v1/projects/p/locations/us-east1/operations").Has(want{"operations": ""})
	gke.Try("GET", location+"/operations/none", "").Refused(404, "Not found: projects/p/zones/us-central1-a/operations/none.")
	gke.Try("GET", "/v1/projects/p/locations/nowhere/operations", "").Refused(400, "does not exist")
}
