package sweep

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func placeAt(address string) place {
	names := strings.Split(address, ".")
	return place{names[0], names[1:]}
}

func TestTheUsersHintsAndTheLongestPatternsComeFirst(t *testing.T) {
	own, err := ParseHints("own.hcl", []byte(`
values = { "*_type" = ["vague"], disk_type = ["short"], "boot_disk.disk_type" = ["long"], "other.disk_type" = ["elsewhere"] }
needs  = { min_cpu_platform = { machine_type = "c2-standard-4" } }`))
	if err != nil {
		t.Fatal(err)
	}
	s := &sweep{hints: []*Hints{own, ownHints()}}
	named, vague := s.hintedValues(placeAt("google_container_node_pool.node_config.boot_disk.disk_type"))
	if !slices.Equal(named, []string{`"long"`, `"short"`}) || vague[0] != `"vague"` || len(vague) < 2 {
		t.Errorf("got %v and %v", named, vague)
	}
	siblings := s.hintedSiblings(placeAt("google_container_node_pool.node_config.min_cpu_platform"))
	if len(siblings) != 2 || siblings[1].Expr != `"c2-standard-4"` {
		t.Errorf("the user's sibling does not come last: %v", siblings)
	}
}

func TestBadHintsAreRefusedByName(t *testing.T) {
	for text, want := range map[string]string{
		`values = {`:                       "own.hcl:1",
		`value = {}`:                       `Did you mean "values"?`,
		`values = ["a"]`:                   "values must be a map",
		`values = { a = "b" }`:             `values of "a": want a list`,
		`needs = { a = ["b"] }`:            `needs of "a": want a map`,
		`values = { "[" = ["b"] }`:         "syntax error in pattern",
		`values = { a = [file("/etc")] }`:  "Functions may not be called",
		`needs = { a = { b = var.other }}`: "Variables may not be used",
	} {
		if _, err := ParseHints("own.hcl", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzHints(f *testing.F) {
	f.Add(hintsFile)
	f.Add([]byte(`values = { "a.*" = [1, { b = "c" }] }`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if hints, err := ParseHints("fuzz.hcl", text); err == nil {
			named, vague := (&sweep{hints: []*Hints{hints}}).hintedValues(placeAt("a.b"))
			if slices.Contains(append(named, vague...), "") {
				t.Error("a value is no expression")
			}
		}
	})
}

func TestValuesAreTakenFromWords(t *testing.T) {
	const text = `Must be one of "none", 'static' or MODE_UNSPECIFIED, BLUE_GREEN; between 0 and 1024.`
	for _, c := range []struct {
		typ  cty.Type
		want string
	}{
		{cty.String, `"none" "static" "BLUE_GREEN"`}, {cty.Number, "1024"}, {cty.Set(cty.String), `["none"] ["static"] ["BLUE_GREEN"]`}, {cty.Bool, ""},
	} {
		if got := strings.Join(fitted(offered(text), c.typ), " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.typ.FriendlyName(), got, c.want)
		}
	}
}
