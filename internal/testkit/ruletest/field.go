package ruletest

import (
	"cmp"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// checkField holds the field that a refusal names to the case.
func (c Case) checkField(t *testing.T, sent proto.Message, named string) {
	t.Helper()
	typ, path := schema.Of(sent), jsontree.ParsePath(named)
	if strings.HasSuffix(typ.Name, ".ClusterUpdate") && strings.HasPrefix(named, "update.") {
		path = path[1:]
	}
	present := restjson.Canonical(typ, jsontree.MustParse(cmp.Or(c.Sent, "{}"))).Follow(path).Exists()
	switch want := cmp.Or(c.Field, c.Missing, c.Beside); {
	case c.NoField != (named == "") || (want != "" && named != want):
		t.Errorf("the refusal names the field %q; want %q, NoField %t", named, want, c.NoField)
	case c.NoField:
	case c.Beside != "":
		if !inSomeRequest(sent, path) {
			t.Errorf("the refusal names %s, which no request has", named)
		}
	case !inSchema(typ, path):
		t.Errorf("the refusal names %s, which %s does not have", named, typ.Name)
	case present != (c.Missing == ""):
		t.Errorf("the refusal names %s; that it was sent is %t", named, present)
	}
}

func inSchema(typ *schema.Message, path jsontree.Path) bool {
	var list, entries bool // whether the last step led to a whole list or map
	for _, step := range path {
		if step.IsItem != list || step.Quoted != entries {
			return false
		}
		if list || entries {
			list, entries = false, false
			continue
		}
		if typ == nil {
			return false
		}
		f := typ.Field(step.Key)
		if f == nil || f.Name != step.Key {
			return false
		}
		typ, list, entries = f.Message(), f.List && !f.Map, f.Map
	}
	return true
}

// inSomeRequest reports whether a request of a message's API has a path.
func inSomeRequest(m proto.Message, path jsontree.Path) (found bool) {
	api := proto.MessageName(m).Parent()
	protoregistry.GlobalTypes.RangeMessages(func(other protoreflect.MessageType) bool {
		name := other.Descriptor().FullName()
		found = name.Parent() == api && strings.HasSuffix(string(name), "Request") && inSchema(schema.Of(other.New().Interface()), path)
		return !found
	})
	return found
}
