package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestEveryFlagIsDocumented(t *testing.T) {
	for name, commands := range map[string][]*cobra.Command{
		"docs/commands.md": {serveCommand(), runCommand(), envCommand(), healthcheckCommand()},
		"docs/repro.md":    {reproCommand(), checkCommand()},
		"docs/replay.md":   {replayCommand(), rulesCommand()},
		"docs/sweep.md":    {sweepCommand()},
	} {
		page, err := os.ReadFile("../../" + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, command := range commands {
			command.Flags().VisitAll(func(flag *pflag.Flag) {
				if !bytes.Contains(page, []byte("`--"+flag.Name)) {
					t.Errorf("%s does not mention %s --%s", name, command.Name(), flag.Name)
				}
			})
		}
	}
}

func TestPagesShowRealOutput(t *testing.T) {
	for _, name := range []string{"README.md", "docs/replay.md"} {
		t.Run(filepath.Base(name), func(t *testing.T) { runExamples(t, name) })
	}
}

// runExamples makes a script of each console block in a page.
func runExamples(t *testing.T, name string) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```console\n\\$ (?:go run ./cmd/)?(emulator [^\n]*)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Fatal("the page shows no example")
	}
	scripts := t.TempDir()
	for i, example := range examples {
		command := strings.ReplaceAll(example[1], "testdata/", "$ROOT/testdata/")
		shown := strings.NewReplacer("$", "${$}", "testdata/", "$ROOT/testdata/").Replace(example[2])
		script := fmt.Sprintf("exec %s\ncmpenv stdout shown\n-- shown --\n%s", command, shown)
		if err := os.WriteFile(filepath.Join(scripts, fmt.Sprintf("example-%d.txtar", i+1)), []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{Dir: scripts, Setup: func(env *testscript.Env) error {
		env.Setenv("ROOT", root)
		return nil
	}})
}
