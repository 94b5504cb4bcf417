package compat

import (
	"fmt"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/emulator/emulator"

func isOurs(p *types.Package) bool { return p != nil && strings.HasPrefix(p.Path(), module+"/") }

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// importable returns the packages of a tree that another module can import.
func importable(t *testing.T, tree string) (public []*types.Package) {
	t.Helper()
	check(t, dependOnSources())
	loaded, err := packages.Load(&packages.Config{Dir: tree, Mode: packages.NeedName | packages.NeedTypes, BuildFlags: []string{"-buildvcs=false"}}, "./...")
	check(t, err)
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		if p.Name != "main" && !isInternal(p.PkgPath) {
			public = append(public, p.Types)
		}
	}
	return public
}

// surface lists all that a program in another module can name, or reach from what it can name. A type
// goes by its public name, or else by the first way to it, so that it may move or gain a name.
type surface struct {
	listing
	only  listing // if not nil, the names to look at
	names map[*types.TypeName]string
	queue []*types.Named // named, and not yet listed
}

func surfaceOf(public []*types.Package, only listing) listing {
	s := surface{listing: listing{}, only: only, names: map[*types.TypeName]string{}}
	objects := map[string]types.Object{}
	for _, p := range public {
		for _, name := range p.Scope().Names() {
			if object, path := p.Scope().Lookup(name), strings.TrimPrefix(p.Path(), module+"/")+"."+name; s.looksAt(object, path) {
				objects[path] = object
			}
		}
	}
	paths := slices.Sorted(maps.Keys(objects))
	for _, path := range paths { // public names first
		if _, isType := objects[path].(*types.TypeName); isType {
			s.listing[path] = "alias of " + s.describe(objects[path].Type(), path)
		}
	}
	for _, path := range paths {
		switch object := objects[path].(type) {
		case *types.Const:
			s.listing[path] = "const " + s.describe(object.Type(), path+"#type") + " = " + object.Val().ExactString()
		case *types.Var:
			s.listing[path] = "var " + s.describe(object.Type(), path+"#type")
		case *types.Func:
			if !isSealed(object.Signature()) {
				s.listing[path] = s.describe(object.Type(), path)
			}
		}
	}
	for i := 0; i < len(s.queue); i++ {
		s.list(s.queue[i])
	}
	return s.listing
}

func (s *surface) looksAt(object types.Object, path string) bool {
	return object.Exported() && (s.only == nil || s.only[path] != "")
}

// isSealed reports whether a function takes the key that seals the fakes and the rules.
func isSealed(function *types.Signature) bool {
	return slices.ContainsFunc(slices.Collect(function.Params().Variables()), func(parameter *types.Var) bool {
		return parameter.Type().String() == module+"/internal/support/inside.Key"
	})
}

// describe spells a type that is found at a path, without the names of parameters.
func (s *surface) describe(typ types.Type, path string) string {
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		if !isOurs(typ.Obj().Pkg()) {
			return typ.String()
		}
		if s.names[typ.Obj()] == "" {
			s.names[typ.Obj()], s.queue = path, append(s.queue, typ)
		}
		return s.names[typ.Obj()]
	case *types.Pointer:
		return "*" + s.describe(typ.Elem(), path)
	case *types.Slice:
		return "[]" + s.describe(typ.Elem(), path)
	case *types.Map:
		return "map[" + s.describe(typ.Key(), path+"#key") + "]" + s.describe(typ.Elem(), path)
	case *types.Signature:
		in, out := s.describeAll(typ.Params(), path+"#in"), s.describeAll(typ.Results(), path+"#out")
		if last := len(in) - 1; typ.Variadic() {
			in[last] = "..." + strings.TrimPrefix(in[last], "[]")
		}
		return strings.TrimSuffix("func("+strings.Join(in, ", ")+") ("+strings.Join(out, ", ")+")", " ()")
	default:
		return typ.String()
	}
}

func (s *surface) describeAll(tuple *types.Tuple, path string) (descriptions []string) {
	for i := range tuple.Len() {
		descriptions = append(descriptions, s.describe(tuple.At(i).Type(), fmt.Sprint(path, i+1)))
	}
	return descriptions
}

// list adds a type with its fields and methods.
func (s *surface) list(typ *types.Named) {
	name := s.names[typ.Obj()]
	if fields, isStruct := typ.Underlying().(*types.Struct); isStruct {
		s.listing[name] = "struct"
		s.listFields(name, fields, "field ")
	} else {
		s.listing[name] = "type " + s.describe(typ.Underlying(), name+"#base")
	}
	if types.Comparable(typ) {
		s.listing[name+" =="] = "comparable"
	}
	onValue := types.NewMethodSet(typ)
	for method := range types.NewMethodSet(types.NewPointer(typ)).Methods() {
		if path := name + "." + method.Obj().Name(); s.looksAt(method.Obj(), path) {
			s.listing[path] = "method " + s.describe(method.Type(), path)
			if onValue.Lookup(nil, method.Obj().Name()) != nil {
				s.listing[path+" receiver"] = "a value will do"
			}
		}
	}
}

// listFields tells promoted fields from a struct's own, since only those can stand in its literals.
func (s *surface) listFields(name string, fields *types.Struct, kind string) {
	for i := range fields.NumFields() {
		field := fields.Field(i)
		if path := name + "." + field.Name(); s.looksAt(field, path) {
			s.listing[path] = kind + s.describe(field.Type(), path+"#type")
			if key, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ","); key != "" && key != "-" {
				s.listing[path+" json"] = key
			}
		}
		if inner, isStruct := field.Type().Underlying().(*types.Struct); isStruct && field.Embedded() {
			s.listFields(name, inner, "promoted field ")
		}
	}
}
