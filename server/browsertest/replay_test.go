package browsertest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/replay"
	"github.com/emulator/emulator/server"
)

const refusedByGoogle = "POST " + clusters + ` {"clusterName": "c"}` + "\ngoogleapi: Error 400: Not today., badRequest"

func (b *browser) read(path string) string {
	text, err := os.ReadFile(path)
	b.check(err)
	return string(text)
}

// shownVerdict reads what the page shows unfolded, in the command's words and order.
const shownVerdict = `all(".step").flatMap((step) => {
	const texts = (selector) => [...step.querySelectorAll(selector)].map((e) => e.textContent);
	const fields = texts(".title h3");
	return [
		texts("h2") + " (" + texts("h2 + p") + ")", step.querySelector(".outcome").firstChild.data,
		...texts(".badge").map((kind, i) => (kind + " " + fields[i]).replace(" the request", "")), ...texts(".contrast > :first-child"),
	];
}).join("\n")`

var printedVerdict = regexp.MustCompile(`(?m)^([A-Z]+ /.*)|^  (\d{3} .*|Google's answer.*)|^  ((?:rejected|changed|dropped|ignored|defaulted).*?) \([a-z0-9.-]+\)$`)

func TestThePageGivesTheCommandsVerdict(t *testing.T) {
	b := start(t)
	b.open("#replay")
	texts := []string{refusedByGoogle}
	for _, pattern := range []string{"reports/*.txt", "gke-diffs/a*.txt", "forms/tf-debug-*.txt", "forms/gcloud-*.txt"} {
		paths, _ := filepath.Glob("../../testdata/" + pattern)
		if len(paths) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			texts = append(texts, b.read(path))
		}
	}
	for _, text := range texts {
		report, err := replay.Run(t.Context(), strings.NewReader(text), server.ReplayOptions(inside.Key{}, "", false))
		b.check(err)
		var printed strings.Builder
		b.check(report.WriteText(&printed, false))
		var want []string
		for _, m := range printedVerdict.FindAllStringSubmatch(printed.String(), -1) {
			want = append(want, strings.Join(m[1:], ""))
		}
		b.replay(text)
		if got := b.evaluate(shownVerdict); got == "" || got != strings.Join(want, "\n") {
			t.Errorf("the page shows\n%s\nand the command prints\n%s", got, &printed)
		}
	}
}

func TestTheCauseOfAReportIsInSight(t *testing.T) {
	b := start(t)
	b.open("#replay")
	b.press("#verdict button", "Try an example")
	b.sees(".finding.rejected", "updateMask")

	b.replay(refusedByGoogle)
	b.sees(".contrast mark", "400")
	b.seesNo("#verdict .succeeded", "")
	if markdown := b.copied(".summary button"); !strings.Contains(markdown, "Google's answer on line 2 differs") {
		t.Errorf("the Markdown is %s", markdown)
	}
	b.replay(b.read("../../testdata/gke-diffs/autopilot-dns.txt"))
	b.expect(`all(".finding.defaulted h3").map((e) => e.textContent)`, "networkConfig.dnsConfig")
	b.replay("POST " + clusters + ` {"clusterName": "c", "labels": {"note": "<b>hi</b>"}}`)
	b.sees(".finding.rejected", "<b>hi</b>")
	b.seesNo("#verdict", "placeholder")

	b.replay(b.read("../../testdata/forms/markdown-issue.txt"))
	b.press(".summary button", "Replay as of 2023-09")
	b.sees(".summary", "Google's behaviour of 2023-09")
}

func TestAConfigurationGetsTheReproCommand(t *testing.T) {
	b := start(t)
	b.open("#replay")
	b.enter("#as-of", "2024-11")
	text := b.read("../../testdata/forms/configuration-only.txt")
	b.replay(text)
	if command := b.copied(".command button"); command != "emulator repro report.md --as-of 2024-11" {
		t.Errorf("the command is %q", command)
	}
	folder := t.TempDir()
	b.command("Browser.setDownloadBehavior", fmt.Sprintf(`{"behavior": "allow", "downloadPath": %q}`, folder))
	b.press("#verdict button", "Save as report.md")
	for saved := []byte(nil); string(saved) != text; time.Sleep(10 * time.Millisecond) {
		if saved, _ = os.ReadFile(filepath.Join(folder, "report.md")); b.ctx.Err() != nil {
			t.Fatalf("report.md holds %q", saved)
		}
	}
	b.replay("Nothing but words.")
	b.sees("#verdict .callout.failed", "TF_LOG=DEBUG")
	b.seesNo(".command", "")
}

func TestACitedLineIsFoundInTheBox(t *testing.T) {
	b := start(t)
	b.open("#replay")
	filler := strings.Repeat("Some words.\r\n", 500)
	b.replay(filler + refusedByGoogle + "\n" + filler)
	b.press(".contrast .cite", "line 502")
	b.expect(`((box) => box.value.slice(box.selectionStart, box.selectionEnd))(document.activeElement)`, "googleapi: Error 400: Not today., badRequest")
	b.sees("#line-numbers", "\n502\n")
}
