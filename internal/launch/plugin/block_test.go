package plugin

import (
	"encoding/json"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

const inner = `{"attributes": {"k": {"type": "string", "optional": true}, "c": {"type": "number", "optional": true, "computed": true}}}`

func sampleBlock(t *testing.T) *block {
	var schema tfjson.SchemaBlock
	if err := json.Unmarshal([]byte(`{"attributes": {"id": {"type": "string", "computed": true}, "o": {"type": "string", "optional": true}}, "block_types": {
		"list": {"nesting_mode": "list", "block": `+inner+`}, "set": {"nesting_mode": "set", "block": `+inner+`}}}`), &schema); err != nil {
		t.Fatal(err)
	}
	return blockOf(&schema)
}

func TestAProposalKeepsWhatIsComputed(t *testing.T) {
	b := sampleBlock(t)
	prior, err := ctyjson.Unmarshal([]byte(`{"id": "x", "o": "old", "list": [{"k": "a", "c": 1}], "set": [{"k": "a", "c": 1}, {"k": "b", "c": 2}]}`), b.typ)
	if err != nil {
		t.Fatal(err)
	}
	file, _ := hclsyntax.ParseConfig([]byte("depends_on = [a.b]\nlist { k = \"z\" }\nlist {}\nset { k = \"b\" }\nset { k = \"z\" }"), "", hcl.InitialPos)
	config, err := b.decode(file.Body.(*hclsyntax.Body))
	if err != nil {
		t.Fatal(err)
	}
	// A list's items are paired by place, and a set's by what is configured in them.
	const want = `{"id":"x","list":[{"c":1,"k":"z"},{"c":null,"k":null}],"o":null,"set":[{"c":2,"k":"b"},{"c":null,"k":"z"}]}`
	if got := string(asJSON(b.propose(prior, config))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestNullBlocksAreReadAsNone(t *testing.T) {
	b := sampleBlock(t)
	state, err := ctyjson.Unmarshal([]byte(`{"id": "x"}`), b.typ)
	if got := string(asJSON(b.settled(state))); err != nil || got != `{"id":"x","list":[],"o":null,"set":[]}` {
		t.Errorf("got %s, %v", got, err)
	}
}
