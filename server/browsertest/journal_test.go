package browsertest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/emulator/emulator/server"
)

const scoped = `{"clusterName": "etl", "config": {"workerConfig": {"numInstances": 2}, "gceClusterConfig": {"zoneUri": "us-central1-b",
	"serviceAccountScopes": ["https://www.googleapis.com/auth/pubsub"], "shieldedInstanceConfig": {}}}}`

// traffic makes 300 creates in three projects. The 22nd is refused, and the operation of the 40th fails.
func (b *browser) traffic() {
	for i := 1; i <= 300; i++ {
		place := []string{"analytics/regions/europe-west4", "ci-4821/regions/asia-east1", "ml-research/regions/us-east4"}[i%3]
		name := fmt.Sprint("nightly-", i)
		switch i {
		case 22:
			name = "Bad_Name"
		case 40:
			b.outOfCapacity()
		}
		b.dataproc.Try("POST", "/v1/projects/"+place+"/clusters", `{"clusterName": "`+name+`"}`)
	}
}

func (b *browser) outOfCapacity() {
	b.dataproc.Do("POST", "/_emulator/faults", `{"preset": "zone-out-of-capacity"}`)
}

func TestOneRequestIsFoundAmongHundreds(t *testing.T) {
	b := start(t)
	b.traffic()
	b.dataproc.Do("POST", clusters, scoped)
	b.dataproc.Get(clusters)
	b.open("")
	b.seesRows(100)
	b.sees(".count", "The newest 100 of 301 writes")
	b.sees(rows+":nth-child(2)", "analytics · europe-west4")
	b.press("#older", "")
	b.seesRows(301)
	b.seesNo("#older", "")

	b.press(".choices label", "Refused 1")
	b.seesRows(1)
	b.sees(rows, "Cluster name 'Bad_Name' must match")
	b.press(".choices label", "Failed 1")
	b.press(rows, "nightly-40")
	b.sees(".record .callout.failed", "does not have enough resources")
	b.seesNo(".badge.succeeded", "")
	b.press(".choices label", "All 301")

	b.enter("[name=kind]", "changed")
	b.seesRows(1)
	b.sees(rows, "clusters/etl")
	b.enter(search, "bad_name")
	b.sees(".note", "No request matches")
	b.seesNo("main", "No requests yet")
	b.press(".note button", "Clear the filters")
	b.seesRows(100)
	b.do(chromedp.KeyEvent("/nightly-4 asia"))
	b.seesRows(5)
	b.sees(".count", "5 matching writes")
	b.enter(search, "")

	b.expect(`[...one("#project").options].map((o) => o.text)`, "All projects,analytics,ci-4821,demo-project,ml-research")
	b.enter("#project", "demo-project")
	b.seesRows(1)
	b.press("label", "Reads too")
	b.sees(rows, "ListClusters")
	b.press("nav a", "Resources")
	b.sees(rows, "etl")
	b.seesNo(rows, "nightly")
}

func TestFindingsComeCauseFirstAndLinkToTheirRules(t *testing.T) {
	b := start(t)
	b.traffic()
	b.dataproc.API("container").Do("POST", gkeClusters, `{"cluster": {"name": "web", "initialNodeCount": 1}}`)
	b.outOfCapacity()
	b.create("etl-backfill")
	b.dataproc.Do("POST", clusters, scoped)
	b.dataproc.Try("PATCH", clusters+"/etl?updateMask=config", `{"config": {}}`)
	b.dataproc.Do("PATCH", clusters+"/etl?updateMask=labels", `{"labels": {"team": "data"}, "config": {"workerConfig": {"numInstances": 4}}}`)
	b.dataproc.Do("POST", clusters+"/etl:stop", `{}`)
	b.open("#journal/303")
	b.sees(".finding.changed .sides > :first-child", "auth/pubsub")
	b.sees(".finding.changed .sides > :last-child mark", "auth/logging.write")
	b.expect(`all(".finding h3").map((e) => e.textContent.split(".").at(-1))`, "serviceAccountScopes,shieldedInstanceConfig")
	b.seesRows(100)
	b.capture()
	for fold, field := range map[string]string{"Only respelled": "zoneUri", "Stored as sent": "numInstances", "Filled in by default": "imageVersion"} {
		b.press("summary", fold)
		b.sees(".pair", field)
	}
	b.press(".finding a", "required-scopes")
	b.sees("#rules .record", "Compare scopes as a set")
	b.press("nav a", "Journal")
	b.press(".record a", "Writes to this resource")
	b.seesRows(4)
	b.press(rows, "400")
	b.sees(".record .callout", "FieldMask path 'config' must be one of")
}

func TestARowSaysWhatBecameOfItsRequest(t *testing.T) {
	b := start(t)
	b.dataproc.API("container").Try("DELETE", gkeClusters+"/web/nodePools/small", "")
	b.dataproc.Do("POST", clusters, scoped)
	b.check(b.emulator.SetOperationTime("", time.Hour))
	operation := b.dataproc.Do("POST", clusters, `{"clusterName": "zoned", "config": {"gceClusterConfig": {"zoneUri": "us-central1-b"}}}`)
	b.open("#journal/3")
	const badges = `all(".rows .badge").map((e) => e.textContent)`
	b.expect(badges, "200,respelled,200,changed,404")
	b.sees(rows, "web › small")
	b.sees(".record .callout.succeeded", "in another spelling")

	b.dataproc.Do("POST", "/v1/"+operation.Get("name").Text+":cancel", "")
	b.poll()
	b.expect(badges, "200,failed,respelled,200,changed,404")
	b.sees(".record .callout.failed", "Operation was cancelled")
}

func TestALinkShowsItsOwnRequestOrSaysThatItIsGone(t *testing.T) {
	b := start(t)
	b.traffic()
	b.open("#journal/22")
	b.sees(".record", "Bad_Name")

	b.open("#journal?search=nightly-7&project=ci-4821&outcome=succeeded")
	b.press(rows, "nightly-73")
	b.sees(".record", "Request 73 ")
	link := b.evaluate("location.hash")
	b.open(link)
	b.sees(".record", "Request 73 ")
	b.seesRows(5)
	b.sees(rows+"[aria-current]", "nightly-73")
	b.expect(`[one("[name=search]"), one("#project"), one("[name=outcome]:checked")].map((e) => e.value)`, "nightly-7,ci-4821,succeeded")

	first := b.emulator
	b.restart()
	b.traffic() // the same sequences, at the same times
	b.emulator.Reset("ci-4821")
	b.poll()
	b.sees(".record", "has been restarted")
	b.seesRows(0)

	first.Reset(server.AllProjects)
	b.serve(first.ServeHTTP)
	b.open(link)
	b.sees(".record", "Its project was reset")
}

func TestARestartWithAFixedTimeReplacesTheRows(t *testing.T) {
	b := start(t)
	b.create("old-run")
	b.open("#journal/1")
	b.sees(rows+"[aria-current]", "old-run")
	b.restart()
	b.create("new-run")
	b.poll()
	b.sees(rows+":only-child:not([aria-current])", "new-run")
	b.sees(".record", "Request 1 is gone")
}

func TestTrafficDisturbsNeitherDetailNorScrollNorFocus(t *testing.T) {
	b := start(t)
	b.create(numbered("early-", 100)...)
	b.open("")
	b.seesRows(100)
	b.evaluate(`one("[name=reads]").focus()`)
	b.do(chromedp.KeyEvent(kb.Tab + kb.End + kb.ArrowUp + kb.Enter))
	b.sees(".record", "Request 2 ")
	const row = `document.activeElement.textContent.match(/early-\d+/) + " at " + Math.round(document.activeElement.getBoundingClientRect().top)`
	before := b.evaluate(row)
	b.create(numbered("late-", 30)...)
	b.sees(rows, "late-30") // by the page's own poll
	b.expect(row, before)

	b.do(chromedp.KeyEvent(kb.Tab))
	b.expect(`document.activeElement.className`, "detail")
	b.press("summary", "Filled in by default")
	b.sees(".pair", "imageVersion")
	b.evaluate(`one(".detail").scrollTop = 200`)
	b.create("latest")
	b.poll()
	b.sees(rows, "latest")
	b.expect(`[one(".detail").scrollTop, document.activeElement.parentNode.open, all(".record", "Request 2 ").length]`, "200,true,1")

	b.do(chromedp.EmulateViewport(1280, 300)) // so that the next record can be scrolled too
	b.press(rows, "early-5")
	b.sees(".record", "Request 5")
	b.expect(`one(".detail").scrollTop`, "0")
}
