package tfconfig_test

import (
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/shapetest"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

var readCases = map[string]struct {
	text, want string
	lines      int
}{
	"prose ends it":             {"a {\n b = 1\n}\nThat is all.\nc = 2", "a { b = 1 }", 3},
	"a fence ends it":           {"a {\n b = [1,\n```\nc = 2", "a { b = [1, ] }", 2},
	"braces left open":          {"a {\n b {\n c = 1\n ....\n\nIt fails.\nEvery time.", "a { b { c = 1 } }", 4},
	"a brace too many":          {"a = 1\n}\n}\nb = 2", "a = 1 b = 2", 4},
	"a remark in a block":       {"a {\n lots of settings\n b = 1\n}", "a { b = 1 }", 4},
	"elisions":                  {"a {\n [...]\n b = [\"x\", ..., \"y\"]\n <snip>\n}", `a { b = ["x", "y"] }`, 5},
	"an expansion stays":        {"a = merge(local.all...)", "a = merge(local.all...)", 1},
	"comments":                  {"a = \"x#y\" # one\n/* b = 2\n*/\nc = [\n 1, // two\n]", `a = "x#y" c = [ 1, ]`, 6},
	"line ends lost":            {`resource "t" "n" { a = "x" b { c = 1 d = { e = 1 f = 2 } } }`, `resource "t" "n" { a = "x" b { c = 1 d = { e = 1 f = 2 } } }`, 1},
	"a resource closes another": {"resource \"t\" \"a\" {\n b {\nresource \"t\" \"c\" {}", `resource "t" "a" { b {} } resource "t" "c" {}`, 3},
	"placeholders":              {"a = <your project>\nb = ***\nc = {id of the vpc}", "a = not_shown b = not_shown c = not_shown", 3},
	"a string that is cut":      {"a = \"us-cen\nb = 1", "a = not_shown b = 1", 2},
	"other languages' values":   {"a = True\nb = 'x'", `a = true b = "x"`, 2},
	"empty values":              {"a = \"\"\nb = {}\nc = []\nd {}", `a = "" b = {} c = [] d {}`, 4},
	"nested strings":            {`a = "${lookup(m, "}", "x")}-y"`, `a = "${lookup(m, "}", "x")}-y"`, 1},
	"a heredoc":                 {"a = <<EOT\n}\nEOT\nb = 1", "a = <<EOT } EOT b = 1", 4},
	"too deep":                  {"a = " + strings.Repeat("[", 1000), "a = not_shown", 1},
}

func TestRead(t *testing.T) {
	for name, c := range readCases {
		if config, lines := tfconfig.Read(c.text); shapetest.OneLine(config) != c.want || lines != c.lines {
			t.Errorf("%s: read %d lines as %s; want %d as %s", name, lines, shapetest.OneLine(config), c.lines, c.want)
		}
	}
}

func TestWhatIsLeftOutMakesABlockPartial(t *testing.T) {
	for text, want := range map[string]bool{
		"a {\n b = 1\n}": false, "a {\n # why\n}": false, "a {\n ...\n}": true, "a {\n # rest omitted\n}": true, "a {\n b = 1": true,
	} {
		if config, _ := tfconfig.Read(text); config.Get("a").Partial != want {
			t.Errorf("%q: partial is %t", text, !want)
		}
	}
}

func TestConform(t *testing.T) {
	for text, want := range map[string]string{
		`labels { a = "b" }`:                                             `labels = { a = "b" }`,
		`cluster_config = [{ staging_bucket = "b" }]`:                    `cluster_config { staging_bucket = "b" }`,
		`clusterConfig = { initializationActions = [{script = 1}, {}] }`: `cluster_config { initialization_action { script = 1 } initialization_action {} }`,
		`labels = { keptAsItIs = 1 }`:                                    `labels = { keptAsItIs = 1 }`,
		"id = \"x\"\nunknown = 1":                                        `unknown = 1`,
	} {
		config, _ := tfconfig.Read(text)
		if config.Conform(shapetest.Shapes()["google_dataproc_cluster"]); shapetest.OneLine(config) != want {
			t.Errorf("%s became %s, want %s", text, shapetest.OneLine(config), want)
		}
	}
}

func TestPathAtFollowsPrint(t *testing.T) {
	config, _ := tfconfig.Read("x {}\na {\n b = [\n1,\n]\n c = 2\n}")
	for i, line := range strings.Split(config.Print(), "\n") {
		if path := config.PathAt(i + 1); strings.Contains(line, "c = 2") != (len(path) == 2 && path[1].Name == "c") {
			t.Errorf("line %d, %q, leads to %d nodes", i+1, line, len(path))
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range readCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		config, lines := tfconfig.Read(text)
		if lines < 1 || lines > strings.Count(text, "\n")+1 {
			t.Errorf("it used %d lines", lines)
		}
		for _, node := range config.All() {
			if !node.IsBlock() && tfconfig.Parse(node.Expr) == nil {
				t.Errorf("%s = %q does not parse", node.Name, node.Expr)
			}
		}
	})
}
