package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// snippet is a block of commands in the manual, with its output if that is shown.
type snippet struct{ script, output string }

var commandBlock = regexp.MustCompile("(?s)```sh\n(.*?)```|```(?:console|text)\n\\$ ([^\n]*\n)(.*?)```")

func examplesIn(page string) (snippets []snippet) {
	for _, m := range commandBlock.FindAllStringSubmatch(string(must(os.ReadFile("../"+page))), -1) {
		snippets = append(snippets, snippet{m[1] + m[2], m[3]})
	}
	return snippets
}

// argumentsOf returns the words that follow the start of a page's command.
func argumentsOf(t testing.TB, page, start string) []string {
	t.Helper()
	for _, s := range examplesIn(page) {
		for line := range strings.Lines(strings.ReplaceAll(s.script, "\\\n", "")) {
			if rest, found := strings.CutPrefix(line, start+" "); found {
				return strings.Fields(rest)
			}
		}
	}
	t.Fatalf("%s does not show %s", page, start)
	return nil
}

func manualPages() []string {
	pages := []string{"README.md"}
	for _, path := range must(filepath.Glob("../docs/*.md")) {
		pages = append(pages, "docs/"+filepath.Base(path))
	}
	return pages
}

var (
	fenced          = regexp.MustCompile("(?s)```.*?```")
	indentedCommand = regexp.MustCompile(`(?m)^    (?:\$|emulator|curl|gcloud|tofu|terraform|go|docker|pulumi|kubectl|micromamba|eval) .*`)
	link            = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading         = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor     = regexp.MustCompile(`[^\w -]`)
)

func proseOf(path string) string { return fenced.ReplaceAllString(string(must(os.ReadFile(path))), "") }

func TestNoCommandInTheManualEscapesItsTest(t *testing.T) {
	for _, page := range manualPages() {
		if command := indentedCommand.FindString(proseOf("../" + page)); command != "" {
			t.Errorf("%s: fence this as sh, so that it is run:\n%s", page, command)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for _, page := range manualPages() {
		for _, m := range link.FindAllStringSubmatch(proseOf("../"+page), -1) {
			target := "../" + page
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(target), m[1])
			}
			if _, err := os.Stat(target); err != nil || m[2] != "" && !anchorsOf(target)[m[2]] {
				t.Errorf("%s: %s leads nowhere", page, m[0])
			}
		}
	}
}

func anchorsOf(path string) map[string]bool {
	anchors := map[string]bool{}
	for _, m := range heading.FindAllStringSubmatch(proseOf(path), -1) {
		anchors[strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-")] = true
	}
	return anchors
}
