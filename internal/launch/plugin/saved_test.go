package plugin

import (
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/launch/terraform"
)

func TestASavedStateMovesWhole(t *testing.T) {
	shape := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{"id": {AttributeType: cty.String}}}
	w := &Workspace{Schemas: terraform.Schemas{Resources: map[string]*tfjson.SchemaBlock{"kind": shape}}}
	r := resource{remote: remote{name: "kind", block: w.block("kind")}, label: "x"}
	w.state = map[string]held{r.address(): {r, object{value: cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("projects/old/x")}), identity: []byte("\xa3old")}}}
	if err := w.Restore(w.Save(), strings.NewReplacer("old", "new")); err != nil {
		t.Fatal(err)
	}
	if got := w.state["kind.x"]; got.value.GetAttr("id").AsString() != "projects/new/x" || string(got.identity) != "\xa3new" || got.private != nil {
		t.Errorf("got %#v", got.object)
	}
}
