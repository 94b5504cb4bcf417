package browsertest_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/emulator/emulator/server"
)

const markup = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`

func TestMarkupStaysText(t *testing.T) {
	b := start(t)
	seesAsText := func(selector string) {
		t.Helper()
		b.sees(selector, "<img src=x")
		b.expect(`document.title + " " + document.querySelectorAll("body img, body script").length`, "emulator 0")
	}
	quoted := strconv.Quote(markup)
	b.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	b.check(b.emulator.Drift(clusters+"/c", []byte(`{"labels": {"note": `+quoted+`}}`)))
	body := `{"clusterName": "d", "labels": {"note": ` + quoted + `}}`
	b.dataproc.Try("POST", clusters, body)

	b.open("#journal/2")
	seesAsText(".finding")
	b.open("#resources/" + strings.TrimPrefix(clusters, "/v1/") + "/c")
	b.sees(rows+"[aria-current]", "dataproc.cluster")
	b.press(".record button", "Unfold all")
	seesAsText(".leaf")
	for _, view := range []string{"#journal/", "#resources/dataproc.cluster ", "#rules/"} {
		b.open(view + markup)
		seesAsText(".record")
	}
	b.open("#journal?project=" + markup)
	seesAsText("#project")

	b.open("#replay")
	b.replay("POST " + clusters + "\n\n" + body)
	seesAsText("#verdict .finding.rejected")
	if journal := b.emulator.Journal(server.AllProjects); len(journal) != 2 {
		t.Errorf("a replay reached the emulator itself: its journal has %d requests", len(journal))
	}
}

// attempts runs in another site's page, and says what came of each way to the control routes.
const attempts = `(async (base) => {
	const outcome = (promise) => promise.then(() => "worked", () => "failed");
	const loaded = (tag, properties) => new Promise((onload, onerror) =>
		document.body.append(Object.assign(document.createElement(tag), properties, {onload, onerror})));
	await outcome(fetch(base + "reset", {method: "POST", mode: "no-cors"}));
	await loaded("iframe", {name: "sink", srcdoc: ""});
	const form = Object.assign(document.createElement("form"), {method: "POST", action: base + "reset", target: "sink"});
	document.body.append(form);
	await new Promise((done) => { document.querySelector("iframe").onload = done; form.submit(); });
	return [
		await outcome(fetch(base + "snapshot").then((answer) => answer.text())),
		await outcome(fetch(base + "faults", {method: "DELETE"})),
		await outcome(loaded("script", {src: base + "inspector.js"})),
	].join(" ");
})`

func TestAnotherSiteCanNeitherReadNorCall(t *testing.T) {
	b := start(t)
	b.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!doctype html><body>") }))
	defer page.Close()
	// The same emulator behind a counter, to show that the attempts did arrive.
	arrived := make(chan string, 100)
	counted := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		arrived <- r.Method + " " + r.URL.Path
		b.emulator.ServeHTTP(w, r)
	}))
	b.do(chromedp.Navigate(page.URL))
	if got := b.evaluate(attempts + "(" + strconv.Quote(counted.URL+"/_emulator/") + ")"); got != "failed failed failed" {
		t.Errorf("reading, deleting and including: %s", got)
	}
	counted.Close()
	close(arrived)
	resets := 0
	for request := range arrived {
		resets += strings.Count(request, "POST /_emulator/reset")
	}
	if b.dataproc.Get(clusters + "/c"); resets != 2 {
		t.Errorf("%d resets reached the emulator, want the fetch and the form", resets)
	}
}
