package browsertest_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/emulator/emulator/internal/testkit/apitest"
)

func TestTheEmptyPageOffersACommand(t *testing.T) {
	b := start(t)
	b.do(chromedp.Navigate(b.url))
	b.sees(".note", "No requests yet")
	b.sees(".record .command", "emulator env --url '"+b.url+"'")
	curl := b.copied(".record .command button")
	if !strings.HasPrefix(curl, "curl '"+b.url+"/v1/") {
		t.Errorf("the command is %s", curl)
	}
	b.dataproc.Do("POST", "/_emulator/replay", curl).Has(apitest.Want{"exchanges[0].response.status": "200"})
	b.dataproc.Get(clusters)
	b.poll()
	b.sees(".note", "Only reads so far")
	b.press(".note button", "Show reads too")
	b.sees(rows, "ListClusters")
}

func TestLoadingDownAndHungAreNotTakenForEmpty(t *testing.T) {
	b := start(t)
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	for _, view := range []string{"journal", "resources"} {
		b.serve(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/_emulator/"+view {
				hang(w, r)
			} else {
				b.emulator.ServeHTTP(w, r)
			}
		})
		b.open("#" + view)
		b.sees("#clock", "2026-12-01")
		b.sees(".note", "Loading")

		b.serve(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		b.poll()
		b.sees("#trouble", "The emulator is down")
		b.sees(".note", "The emulator is down")
		b.seesNo("main", " yet")
	}

	b.serve(b.emulator.ServeHTTP)
	b.create("etl")
	b.sees(rows, "etl") // by itself
	b.seesNo("#trouble", "emulator")
	b.serve(hang)
	b.poll()
	b.sees("#trouble", "paused or hung")
	b.sees(rows, "etl")
}

func TestABadFilterInALinkIsNamed(t *testing.T) {
	b := start(t)
	b.open("#journal?outcome=odd")
	b.sees(".note", `outcome must be one of [succeeded refused failed], not "odd"`)
}

func TestNothingThatTicksIsALiveRegion(t *testing.T) {
	b := start(t)
	b.open("")
	b.sees("#clock", "09:30:00")
	b.evaluate(`(window.announced = 0, document.querySelectorAll("[aria-live], [role=status], [role=alert], [role=log], output").forEach((region) =>
		new MutationObserver(() => announced++).observe(region, {childList: true, characterData: true, subtree: true})))`)
	b.check(b.emulator.Advance("", time.Minute))
	b.create("etl")
	b.poll()
	b.sees("#clock", "09:31:00")
	b.sees(rows, "etl")
	b.expect("announced", "0")
}

// shades says whether the page is dark, and lists the texts whose contrast with what lies behind them is below WCAG's 4.5.
const shades = `(() => {
	const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
	const behind = (e) => e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : [];
	const luminance = (layers) => {
		for (pen.fillStyle of layers) pen.fillRect(0, 0, 1, 1);
		const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((v) => v <= 10 ? v / 3295 : ((v / 255 + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const faint = all("body *").filter((e) => [...e.childNodes].some((node) => node.data?.trim())).filter((e) => {
		const ratio = luminance([...behind(e), getComputedStyle(e).color]) / luminance(behind(e));
		return Math.max(ratio, 1 / ratio) < 4.5;
	});
	return [luminance(behind(document.body)) < 0.5 ? "dark" : "light", ...faint.map((e) => e.textContent)];
})()`

func TestThePageFollowsTheColourSchemeAndStaysLegible(t *testing.T) {
	b := start(t)
	b.dataproc.Do("POST", clusters, scoped)
	b.dataproc.Try("PATCH", clusters+"/etl?updateMask=config", `{}`)
	b.open("#journal/1")
	b.seesRows(2)
	b.sees(".finding", "auth/pubsub")
	for _, scheme := range []string{"dark", "light"} {
		b.command("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": "`+scheme+`"}]}`)
		b.expect(shades, scheme)
	}
	b.evaluate(`one("h1").style.color = "silver"`)
	b.expect(shades, "light,emulator")
}

// misfits lists what scrolls sideways, and the words that are broken over two lines.
const misfits = `[
	...all("html, body *:not(textarea)").filter((e) => e.scrollWidth > e.clientWidth && (!e.parentElement || getComputedStyle(e).overflowX === "auto"))
		.map((e) => e.tagName + "." + e.className + " scrolls"),
	...all("body *").flatMap((e) => [...e.childNodes]).filter((node) => node.data).flatMap((node) => [...node.data.matchAll(/[A-Za-z]{2,40}/g)].filter((word) => {
		const range = new Range();
		range.setStart(node, word.index);
		range.setEnd(node, word.index + word[0].length);
		return new Set([...range.getClientRects()].map((rect) => rect.top)).size > 1;
	})),
]`

func TestAPhoneShowsEveryViewWhole(t *testing.T) {
	b := start(t)
	b.do(chromedp.EmulateViewport(390, 800))
	b.open("")
	b.sees(".command", "curl")
	b.expect(misfits, "")

	b.dataproc.Do("POST", clusters, scoped)
	b.dataproc.API("container").Do("POST", gkeClusters, twoPools)
	for tab, record := range map[string][2]string{
		"Journal": {"clusters/etl", "Filled in by default"}, "Resources": {"web", "addonsConfig"}, "Rules": {"dataproc.cluster.update-mask", "Evidence"},
	} {
		b.press("nav a", tab)
		b.poll()
		b.sees(rows, record[0])
		b.expect(misfits, "")
		b.press(rows, record[0])
		b.press(".record :is(summary, h4)", record[1])
		b.expect(`all(".fold[open]:not(:has(.pair))").length`, "0")
		b.seesNo(rows, "")
		b.expect(misfits, "")
		b.press(".back", "")
		b.sees(rows+":focus", record[0])
	}
	b.press("nav a", "Replay")
	b.sees("#report", "")
	b.replay(b.read("../../testdata/reports/update-mask.txt"))
	b.expect(misfits, "")

	b.evaluate(`Object.assign(one(".outcome").style, {width: "20px"}), Object.assign(one(".finding").style, {width: "500px"})`)
	if got := b.evaluate(misfits); !strings.Contains(got, "scrolls") || !strings.Contains(got, "FieldMask") {
		t.Errorf("in a spoilt layout the check finds only %q", got)
	}
}
