// Package browsertest_test drives the inspector in headless Chromium. It is a
// package apart so that the server's other tests need not link a browser driver.
package browsertest_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/server"
	"github.com/emulator/emulator/server/servertest"
)

var screenshots = flag.String("screenshots", "", "a folder to save inspector.png in")

const (
	clusters    = "/v1/projects/demo-project/regions/us-central1/clusters"
	gkeClusters = "/v1/projects/demo-project/locations/us-central1-a/clusters"
	rows        = "main:not([hidden]) .rows > a"
	search      = "main:not([hidden]) [name=search]"
)

var closeBrowser = func() {}

func TestMain(m *testing.M) {
	defer func() { closeBrowser() }()
	m.Run()
}

// sharedTab serves all tests in turn, since starting Chromium takes longer than most of them.
var sharedTab = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stopProcess := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	closeBrowser = func() { closeTab(); stopProcess() }
	return ctx, chromedp.Do(ctx)
})

// browser is the tab, and an emulator at an address where a test can put something else.
type browser struct {
	t        *testing.T
	ctx      context.Context
	url      string
	handler  atomic.Pointer[http.HandlerFunc]
	emulator *servertest.Emulator
	dataproc apitest.Client
}

func start(t *testing.T) *browser {
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal("chromium is not on PATH, and CI may not skip this test")
	} else if err != nil {
		t.Skip("chromium is not on PATH, so the inspector is not tested")
	}
	tab, err := sharedTab()
	b := &browser{t: t}
	b.check(err)
	ctx, giveUp := context.WithTimeout(tab, 2*time.Minute)
	b.ctx = ctx
	b.restart()
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*b.handler.Load())(w, r) }))
	b.url = front.URL
	t.Cleanup(func() {
		_ = chromedp.Do(tab, chromedp.Navigate("about:blank")) // ends the polling
		front.CloseClientConnections()
		front.Close()
		giveUp()
	})
	b.do(chromedp.EmulateViewport(1280, 860))
	return b
}

// restart puts a new emulator at the address, with the same seed and the same fixed time.
func (b *browser) restart() {
	b.emulator = servertest.StartWith(b.t, server.Options{Seed: new(int64(1)), FixedTime: time.Date(2026, 12, 1, 9, 30, 0, 0, time.UTC)})
	b.dataproc = apitest.New(b.t, b.emulator, "dataproc")
	b.serve(b.emulator.ServeHTTP)
}

func (b *browser) serve(handler http.HandlerFunc) { b.handler.Store(&handler) }

func (b *browser) create(names ...string) {
	b.t.Helper()
	for _, name := range names {
		b.dataproc.Do("POST", clusters, `{"clusterName": "`+name+`"}`)
	}
}

func numbered(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(prefix, i+1))
	}
	return names
}

func (b *browser) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.check(chromedp.Do(b.ctx, steps...))
}

// command sends the tab a command of the DevTools protocol.
func (b *browser) command(method, parameters string) {
	b.t.Helper()
	b.check(chromedp.FromContext(b.ctx).Target.Call(b.ctx, method, json.RawMessage(parameters), nil))
}

// open loads the page afresh, as following a link from elsewhere does.
func (b *browser) open(fragment string) {
	b.t.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+"/_emulator/"+fragment))
}

// helpers are in scope for each expression.
const helpers = `const all = (selector, text = "") =>
	[...document.querySelectorAll(selector)].filter((e) => e.checkVisibility({visibilityProperty: true}) && e.textContent.includes(text));
	const one = (selector, text) => all(selector, text)[0];`

func (b *browser) evaluate(expression string) string {
	b.t.Helper()
	script := "(async () => {" + helpers + "return String(await (" + expression + "))})()"
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return result
}

// expect waits until an expression, as a string, has a value.
func (b *browser) expect(expression, want string) {
	b.t.Helper()
	condition := fmt.Sprintf("() => {%s return String(%s) === %q}", helpers, expression, want)
	if _, err := chromedp.Run(b.ctx, chromedp.PollFunction[bool](condition, chromedp.WithPollingInterval(10*time.Millisecond))); err != nil {
		b.t.Fatalf("%s is %q, want %q: %v\n%.1000q", expression, b.evaluate(expression), want, err, b.evaluate("document.body.innerText"))
	}
}

// sees waits until a visible element holds a text.
func (b *browser) sees(selector, text string) {
	b.t.Helper()
	b.expect(fmt.Sprintf("all(%q, %q).length > 0", selector, text), "true")
}

func (b *browser) seesNo(selector, text string) {
	b.t.Helper()
	b.expect(fmt.Sprintf("all(%q, %q).length", selector, text), "0")
}

func (b *browser) seesRows(count int) {
	b.t.Helper()
	b.expect(fmt.Sprintf(`one(".scroller").ariaBusy ?? all(%q).length`, rows), fmt.Sprint(count))
}

// press clicks, with the mouse, on the first visible element that holds a text.
func (b *browser) press(selector, text string) {
	b.t.Helper()
	b.sees(selector, text)
	var x, y float64
	_, err := fmt.Sscan(b.evaluate(fmt.Sprintf(`((e) => {
		e.scrollIntoView({block: "nearest"});
		const {x, y, width, height} = e.getClientRects()[0];
		return (x + width / 2) + " " + (y + height / 2);
	})(one(%q, %q))`, selector, text)), &x, &y)
	b.check(err)
	b.do(chromedp.MouseClickXY(x, y))
}

// enter sets a control's value at once, as pasting or picking does.
func (b *browser) enter(selector, value string) {
	b.t.Helper()
	b.evaluate(fmt.Sprintf(`["input", "change"].map((type) => Object.assign(one(%q), {value: %q}).dispatchEvent(new Event(type, {bubbles: true})))`, selector, value))
}

// poll saves the wait for the page's next poll: it also asks when its tab is shown again.
func (b *browser) poll() {
	b.t.Helper()
	b.evaluate(`document.dispatchEvent(new Event("visibilitychange"))`)
}

func (b *browser) replay(text string) {
	b.t.Helper()
	b.enter("#report", text)
	b.press("#run", "")
	b.expect(`document.querySelectorAll("#verdict.stale, #verdict .loading").length`, "0")
}

// copied presses a button and returns what it hands to the clipboard.
func (b *browser) copied(selector string) string {
	b.t.Helper()
	b.evaluate(`navigator.clipboard.writeText = async (text) => { window.copied = text; }`)
	b.press(selector, "Copy")
	b.sees(selector, "Copied")
	return b.evaluate("window.copied")
}

func (b *browser) capture() {
	if *screenshots != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		b.check(err)
		b.check(os.WriteFile(*screenshots+"/inspector.png", picture, 0o644))
	}
}
