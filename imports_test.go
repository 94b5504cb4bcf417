// Package emulator_test holds the direction of the project's imports.
package emulator_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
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

// layers lists the folders from the top down. A package imports, itself or through others, only
// its own layer and those below. It belongs to the longest folder that holds it.
var layers = [][]string{
	{"cmd", "benchmarks", "docs", "compat", "internal/testkit", "server/servertest"},
	{"internal/launch", "internal/triage"},
	{"server"},
	{"internal/triage/replay", "internal/triage/paste", "internal/triage/recording", "internal/triage/report", "internal/triage/placeholder"},
	{fakes},
	{"internal/front", validation},
	{"internal/store"},
	{"internal/explain"},
	{"internal/wire", "internal/cloud"},
	{"internal/support"},
}

// forbidden lists what else the packages of a folder may not reach.
var forbidden = map[string][]string{
	"cmd":            testOnly,
	"server":         {"os/exec", "github.com/hashicorp", "github.com/zclconf"},
	fakes:            {"internal/front/rest", "internal/store/journal"},
	validation:       {"internal/store", "internal/front", "os", "io/fs", "log", "crypto/rand", "google.golang.org/grpc/metadata"},
	"internal/front": {validation},
}

var testOnly = []string{
	"testing", "net/http/httptest", "internal/testkit",
	"server/servertest", "pgregory.net", "github.com/chromedp", "github.com/google/go-cmp",
	"github.com/rogpeppe", "google.golang.org/api",
}

// depthOf returns the index of a package's layer, or -1.
func depthOf(name string) int {
	depth, longest := -1, 0
	for i, folders := range layers {
		for _, folder := range folders {
			if within(name, folder) && len(folder) > longest {
				depth, longest = i, len(folder)
			}
		}
	}
	return depth
}

func mayReach(name, imported string) bool {
	for folder, others := range forbidden {
		// servertest is to a Go test what cmd is to a shell: it hands the server its Kubernetes back end.
		if within(name, folder) && name != "server/servertest" && slices.ContainsFunc(others, func(other string) bool { return within(imported, other) }) {
			return false
		}
	}
	return depthOf(imported) < 0 || depthOf(imported) >= depthOf(name)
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
		if depthOf(name) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for imported, by := range reach(packages, name, map[string]string{}) {
			if !mayReach(name, imported) {
				t.Errorf("%s may not depend on %s, which %s imports", name, imported, by)
			}
		}
	}
}

// Whatever another module can call is promised for good.
func TestOnlyTheServerCanBeCalled(t *testing.T) {
	for name, files := range sources(t) {
		if slices.Contains(strings.Split(name, "/"), "internal") || name == "server" || name == "server/servertest" {
			continue
		}
		for _, file := range files {
			if ast.FileExports(file); file.Name.Name != "main" && !allSealed(file.Decls) {
				t.Errorf("%s exports more than functions that take an inside.Key", name)
			}
		}
	}
}

func allSealed(exported []ast.Decl) bool {
	return !slices.ContainsFunc(exported, func(decl ast.Decl) bool {
		function, ok := decl.(*ast.FuncDecl)
		return !ok || function.Recv == nil && !slices.ContainsFunc(function.Type.Params.List, func(parameter *ast.Field) bool {
			return types.ExprString(parameter.Type) == "inside.Key"
		})
	})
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
