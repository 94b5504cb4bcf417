// Package browsertest_test drives the inspector in headless Chromium. It is a
// package apart so that the server's other tests need not link a browser driver.
package browsertest_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/server"
	"github.com/emulator/emulator/server/servertest"
)

var screenshots = flag.String("screenshots", "", "a folder to save a picture of each view in")

const (
	clusters = "/v1/projects/demo-project/regions/us-central1/clusters"
	markup   = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`
)

type browser struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("chromium is not on PATH, and CI may not skip this test")
	} else if err != nil {
		t.Skip("chromium is not on PATH, so the inspector is not tested")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1180, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, giveUp := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopProcess(); giveUp() })
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) evaluate(expression string) string {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return result
}

// sees waits until a visible element holds a text.
func (b browser) sees(selector, text string) {
	b.t.Helper()
	condition := fmt.Sprintf(`[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.textContent.includes(%q))`, selector, text)
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](condition, chromedp.WithPollingInterval(50*time.Millisecond))); err != nil {
		b.t.Fatalf("no %s shows %q: %v\n%s", selector, text, err, b.evaluate("document.body.innerText"))
	}
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) capture(name string) {
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(*screenshots+"/"+name+".png", picture, 0o644)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) seesNoMarkupRun() {
	b.t.Helper()
	if got := b.evaluate(`document.title + " " + document.querySelectorAll("body img, body script").length`); got != "emulator 0" {
		b.t.Errorf("the title and the count of injected elements are %q", got)
	}
}

func TestInspector(t *testing.T) {
	shared := openBrowser(t)
	shared.do() // starts the browser
	for name, test := range map[string]func(browser, *servertest.Emulator, apitest.Client){
		"findings are shown live and link to their rules": testFindings,
		"markup stays text":                      testMarkup,
		"another site can neither read nor call": testAnotherSite,
	} {
		t.Run(name, func(t *testing.T) {
			emulator := servertest.StartWith(t, server.Options{Seed: new(int64(1)), FixedTime: time.Date(2026, 12, 1, 9, 30, 0, 0, time.UTC)})
			test(browser{t, shared.ctx}, emulator, apitest.New(t, emulator, "dataproc"))
		})
	}
}

func testFindings(b browser, emulator *servertest.Emulator, dataproc apitest.Client) {
	b.do(chromedp.Navigate(emulator.URL()))
	b.sees("#journal-detail", "No requests yet")
	dataproc.API("container").Do("POST", "/v1/projects/demo-project/locations/us-central1/clusters", `{"cluster": {"name": "web", "initialNodeCount": 1}}`)
	b.sees("#journal-list", "clusters/web")
	dataproc.Do("POST", clusters, `{"clusterName": "etl", "config": {"workerConfig": {"numInstances": 2},
		"gceClusterConfig": {"serviceAccountScopes": ["https://www.googleapis.com/auth/pubsub"], "shieldedInstanceConfig": {}}}}`)
	dataproc.Try("PATCH", clusters+"/etl?updateMask=config", `{"config": {}}`)
	dataproc.Do("PATCH", clusters+"/etl?updateMask=labels", `{"labels": {"team": "data"}, "config": {"workerConfig": {"numInstances": 4}}}`)
	dataproc.Do("POST", clusters+"/etl:stop", `{}`)
	b.sees("#journal-list", "StopCluster")

	b.click(`#journal-list a[href="#journal/3"]`)
	b.sees("#journal-detail .error", "FieldMask path 'config' must be one of")
	b.click(`#journal-list a[href="#journal/2"]`)
	b.sees("tbody.changed td:nth-child(2)", "auth/pubsub")
	b.sees("tbody.changed td:nth-child(3) mark", "auth/logging.write")
	b.sees("tbody.kept", "config.workerConfig.numInstances")
	b.capture("inspector")
	b.click(`tbody.changed a[href$="required-scopes"]`)
	b.sees(".rule[aria-current]", "dataproc.cluster.required-scopes")
	b.capture("rules")

	b.click(`nav a[href="#resources"]`)
	b.sees("#resource-list", "dataproc.cluster · STOPPED")
	b.capture("resources")
	emulator.Reset(server.AllProjects)
	b.click(`nav a[href="#journal"]`)
	b.sees("#journal-detail", "No requests yet")
}

func testMarkup(b browser, emulator *servertest.Emulator, dataproc apitest.Client) {
	quoted := strconv.Quote(markup)
	dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	if err := emulator.Drift(clusters+"/c", []byte(`{"labels": {"note": `+quoted+`}}`)); err != nil {
		b.t.Fatal(err)
	}
	body := `{"clusterName": "d", "labels": {"note": ` + quoted + `}}`
	dataproc.Try("POST", clusters, body)

	b.do(chromedp.Navigate(emulator.URL() + "/_emulator/"))
	b.sees("#journal-detail", "<img src=x")
	b.seesNoMarkupRun()
	b.click(`nav a[href="#resources"]`)
	b.sees("#resource-detail", "<img src=x")
	b.seesNoMarkupRun()

	b.click(`nav a[href="#replay"]`)
	for report, shown := range map[string][2]string{
		markup:                             {"#replay-result > .error", "request"},
		"POST " + clusters + "\n\n" + body: {"#replay-result:has(tbody.rejected)", "<img src=x"},
	} {
		b.evaluate(`document.getElementById("report").value = ` + strconv.Quote(report))
		b.click("#run")
		b.sees(shown[0], shown[1])
		b.seesNoMarkupRun()
	}
	b.capture("replay")
	if journal := emulator.Journal(server.AllProjects); len(journal) != 2 {
		b.t.Errorf("a replay reached the emulator itself: its journal has %d requests", len(journal))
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

func testAnotherSite(b browser, emulator *servertest.Emulator, dataproc apitest.Client) {
	dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!doctype html><body>") }))
	defer page.Close()
	// The same emulator behind a counter, to show that the attempts did arrive.
	arrived := make(chan string, 100)
	counted := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		arrived <- r.Method + " " + r.URL.Path
		emulator.ServeHTTP(w, r)
	}))
	b.do(chromedp.Navigate(page.URL))
	if got := b.evaluate(attempts + "(" + strconv.Quote(counted.URL+"/_emulator/") + ")"); got != "failed failed failed" {
		b.t.Errorf("reading, deleting and including: %s", got)
	}
	counted.Close()
	close(arrived)
	resets := 0
	for request := range arrived {
		resets += strings.Count(request, "POST /_emulator/reset")
	}
	if dataproc.Get(clusters + "/c"); resets != 2 {
		b.t.Errorf("%d resets reached the emulator, want the fetch and the form", resets)
	}
}
