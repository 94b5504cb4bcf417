package intent_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"testing/fstest"

	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/triage/intent"
)

func TestRead(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		".terraform/modules/modules.json": {Data: []byte(`{"Modules": [{"Key": "m", "Dir": "inner"}]}`)},
		"main.tf": {Data: []byte(`
variable "given" {}
variable "secret" {
  default   = "hunter2"
  sensitive = true
}
locals { name = "${var.given}-x" }
resource "t" "a" {
  name    = local.name
  other   = t.made.id
  unset   = null
  secret  = var.secret
  lacking = try(timestamp(), "fallback")
  dynamic "block" {
    for_each = ["x", "y"]
    content { value = block.value }
  }
  lifecycle { ignore_changes = [block[0].value] }
}
module "m" {
  source   = "./inner"
  for_each = { one = 1 }
  settings = { size = each.value }
}`)},
		"inner/main.tf": {Data: []byte(`
variable "settings" { type = object({ size = number, kind = optional(string, "small") }) }
resource "t" "b" {
  count = var.settings.size
  kind  = var.settings.kind
}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	state := []terraform.Instance{{Type: "t", Name: "made", Attributes: json.RawMessage(`{"id": "made-1"}`)}}
	got := intent.Read(dir, map[string]json.RawMessage{"given": json.RawMessage(`"g"`)}, state, true)
	for address, want := range map[string]string{
		"t.a":                    `{"lacking":null,"name":"g-x","other":"made-1","secret":null,"block":[{"value":"x"},{"value":"y"}]}`,
		`module.m["one"].t.b[0]`: `{"kind":"small"}`,
	} {
		if got[address].Value.String() != want {
			t.Errorf("%s is %s, want %s", address, got[address].Value, want)
		}
	}
	if ignored := got["t.a"].Ignored; len(got) != 2 || len(ignored) != 1 || ignored[0].String() != "block.value" {
		t.Errorf("%d resources; t.a ignores %v", len(got), ignored)
	}
}

func TestWhatWasNeverPlannedIsBounded(t *testing.T) {
	text := `resource "t" "a" {
  count   = 1000000000
  plain   = "kept"
  loops   = [for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c]]]
  doubled = local.l60
  dynamic {}
}
variable {}
locals { l0 = "x" }
`
	for i := range 60 {
		text += fmt.Sprintf("locals { l%d = [local.l%d, local.l%[2]d] }\n", i+1, i)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"main.tf": {Data: []byte(text)}}); err != nil {
		t.Fatal(err)
	}
	got := intent.Read(dir, nil, nil, false)
	if value := got["t.a[0]"].Value; len(got) != 1 || value.Get("plain").Text != "kept" || value.Get("loops").Exists() || len(value.String()) > 1<<16 {
		t.Errorf("%d resources, the first %.200s", len(got), value)
	}
}
