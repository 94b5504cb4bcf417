package compat

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

var announce = flag.Bool("announce", false, "write the callable surface of this tree to "+surfaceFile)

const (
	surfaceFile = "testdata/surface.txt"
	apiFile     = "api.txt"
)

func TestTheSurfaceIsAsAnnounced(t *testing.T) {
	now := surfaceOf(importable(t, thisTree), nil)
	if *announce {
		now.write(t, surfaceFile)
	}
	announced := readListing(t, surfaceFile)
	fail(t, announced.brokenBy(now))
	for name, description := range now {
		if announced[name] == "" {
			t.Errorf("%s is new: %s", name, description)
		}
	}
	if t.Failed() {
		t.Log("What a release exports is promised for good. If this is meant: go test ./compat -run Announced -announce")
	}
}

func TestReleasedGoProgramsStillCompile(t *testing.T) {
	public := importable(t, thisTree)
	eachRelease(t, func(t *testing.T, records string) {
		released := readListing(t, records, apiFile)
		fail(t, released.brokenBy(surfaceOf(public, released)))
	})
}

func TestWhichChangesBreakAProgram(t *testing.T) {
	const before = `package p
		type kind string
		func (kind) Valid() bool
		type item struct { Kind kind ` + "`json:\"kind\"`" + `; Size int }
		type Item = item
		func Find(name string, more ...int) (*Item, error)
		const All = ""`
	released := surfaceOf(compile(t, before), nil)
	for name, tc := range map[string]struct {
		edits []string
		want  string
	}{
		"an alias becomes the type": {[]string{"type item struct", "type Item struct", "type Item = item", ""}, ""},
		"a type gains a name":       {[]string{"type kind", "type Kind", "(kind)", "(Kind)", "Kind kind", "Kind Kind"}, ""},
		"an earlier field":          {[]string{"struct {", "struct { Before kind;"}, ""},
		"a parameter's name":        {[]string{"name string", "id string"}, ""},

		"a function goes":       {[]string{"Find", "find"}, "p.Find is gone"},
		"a parameter's type":    {[]string{"...int", "[]int"}, "p.Find was"},
		"a field goes":          {[]string{"Size", "size"}, "p.Item.Size is gone"},
		"a field's type":        {[]string{"Size int", "Size int64"}, "p.Item.Size was"},
		"a field is promoted":   {[]string{"Size int }", "inner }; type inner struct { Size int }"}, "is now promoted field"},
		"a JSON key":            {[]string{`"kind"`, `"type"`}, "p.Item.Kind json was kind"},
		"a hidden method goes":  {[]string{"Valid", "valid"}, "p.Item.Kind#type.Valid is gone"},
		"it needs a pointer":    {[]string{"(kind)", "(*kind)"}, "Valid receiver is gone"},
		"it cannot be compared": {[]string{"Size int", "Size int; parts []int"}, "p.Item == is gone"},
		"a constant's value":    {[]string{`All = ""`, `All = "*"`}, "p.All was"},
	} {
		after := compile(t, strings.NewReplacer(tc.edits...).Replace(before))
		got := strings.Join(released.brokenBy(surfaceOf(after, released)), "; ")
		if (got == "") != (tc.want == "") || !strings.Contains(got, tc.want) {
			t.Errorf("%s: breaks %q, want %q", name, got, tc.want)
		}
	}
}

func compile(t *testing.T, source string) []*types.Package {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", source, 0)
	check(t, err)
	p, err := (&types.Config{IgnoreFuncBodies: true}).Check(module+"/p", files, []*ast.File{file}, nil)
	check(t, err)
	return []*types.Package{p}
}
