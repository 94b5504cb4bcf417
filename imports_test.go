// Package emulator_test holds the direction of the project's imports.
package emulator_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/emulator/emulator/"

const fakes, validation = "fakes", "validation"

// forbidden lists what the packages of a layer may not import, themselves or through our other packages.
var forbidden = map[string][]string{
	"cmd":    testOnly,
	"server": {"cmd"},
	fakes:    {"cmd", "server", "internal/front/rest", "internal/store/journal"},
	validation: {
		"cmd", "server", fakes, "internal/store", "internal/front",
		"os", "io/fs", "log", "crypto/rand", "google.golang.org/grpc/metadata",
	},
	"internal": {"cmd", "server", fakes, validation},
}

func layerOf(name string) string {
	first, _, _ := strings.Cut(name, "/")
	return first
}

var testOnly = []string{
	"testing", "net/http/httptest", "internal/testkit",
	"server/servertest", "pgregory.net", "github.com/chromedp", "github.com/google/go-cmp", "github.com/hashicorp",
	"github.com/rogpeppe", "google.golang.org/api",
}

func within(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

var skippedFolders = []string{"testdata", "generate", "node_modules"}

// sources returns the files of each package, without tests and generators.
func sources(t *testing.T) map[string][]*ast.File {
	packages := map[string][]*ast.File{}
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || slices.Contains(skippedFolders, entry.Name())):
			return filepath.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		folder := path.Dir(filepath.ToSlash(name))
		packages[folder] = append(packages[folder], file)
		return err
	})
	if err != nil || len(packages[validation+"/dataproc"]) == 0 {
		t.Fatalf("reading the sources: %v", err)
	}
	return packages
}

// reach maps each package that one leads to onto the package that imports it.
func reach(packages map[string][]*ast.File, from string, reached map[string]string) map[string]string {
	for _, file := range packages[from] {
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if imported = strings.TrimPrefix(imported, module); reached[imported] == "" {
				reached[imported] = from
				reach(packages, imported, reached)
			}
		}
	}
	return reached
}

func TestImportsPointOneWay(t *testing.T) {
	packages := sources(t)
	for name := range packages {
		for imported, by := range reach(packages, name, map[string]string{}) {
			if slices.ContainsFunc(forbidden[layerOf(name)], func(folder string) bool { return within(imported, folder) }) {
				t.Errorf("%s may not depend on %s, which %s imports", name, imported, by)
			}
		}
	}
}

// Whatever another module can import is promised for good.
func TestOnlyTheServerCanBeImported(t *testing.T) {
	for name, files := range sources(t) {
		exports := slices.ContainsFunc(files, func(file *ast.File) bool { return file.Name.Name != "main" && ast.FileExports(file) })
		if exports && !within(name, "internal") && name != "server" && name != "server/servertest" {
			t.Errorf("%s exports names; put it under internal", name)
		}
	}
}

// forbidNames fails on each use of names such as time.Now in the packages that keep picks.
func forbidNames(t *testing.T, keep func(name string) bool, selectors ...string) {
	for name, files := range sources(t) {
		for _, file := range files {
			for node := range ast.Preorder(file) {
				selector, _ := node.(*ast.SelectorExpr)
				if selector == nil || !keep(name) {
					continue
				}
				if from, ok := selector.X.(*ast.Ident); ok && slices.ContainsFunc(selectors, func(prefix string) bool {
					return strings.HasPrefix(from.Name+"."+selector.Sel.Name, prefix)
				}) {
					t.Errorf("%s uses %s.%s", name, from.Name, selector.Sel.Name)
				}
			}
		}
	}
}

func TestRulesAndFakesNeverReadTheWallClock(t *testing.T) {
	forbidNames(t, func(name string) bool { return within(name, validation) || within(name, fakes) },
		"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.NewTi", "timestamppb.Now")
}

func TestTheServerHasNoCodeThatDials(t *testing.T) {
	served := reach(sources(t), "server", map[string]string{"server": "its users"})
	forbidNames(t, func(name string) bool { return served[name] != "" },
		"net.Dial", "net.Lookup", "tls.Dial", "http.Get", "http.Post", "http.Client", "http.Default", "http.Transport", "grpc.NewClient", "exec.Command")
}
