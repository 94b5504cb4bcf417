package verdict_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

func inEachForm(t *testing.T, v *verdict.Verdict) (text, markdown, asJSON string) {
	t.Helper()
	v.Finish(nil)
	var plain, marked strings.Builder
	encoded, err := json.Marshal(v)
	if err != nil || v.WriteText(&plain) != nil || v.WriteMarkdown(&marked) != nil {
		t.Fatal("it cannot be printed")
	}
	return plain.String(), marked.String(), string(encoded)
}

func TestSecretsAreHiddenInEveryForm(t *testing.T) {
	text, markdown, asJSON := inEachForm(t, &verdict.Verdict{
		Symptom: verdict.APIError, Message: "400: bad password=hunter2", Assumptions: []string{"made up: DB_PASS=hunter2"},
		Causes: []verdict.Cause{
			{Resource: "r.a", Attribute: "master_auth.password", Configured: jsontree.Text("hunter2")},
			{Resource: "r.a", Attribute: "override_properties", Configured: jsontree.MustParse(`{"core:fs.azure.account.key.a.b": "hunter2", "plain": "shown"}`)},
		},
	})
	for _, form := range []string{text, markdown, asJSON} {
		if strings.Contains(form, "hunter2") || !strings.Contains(form, "shown") {
			t.Errorf("got %s", form)
		}
	}
}

func TestAStrangersTextStaysText(t *testing.T) {
	text, markdown, _ := inEachForm(t, &verdict.Verdict{Symptom: verdict.CannotTell, Summary: "s", Message: "`@team\x1b[2J\n# title"})
	if strings.Contains(text, "\x1b") || strings.Contains(text, "\n# title") || !strings.Contains(markdown, "`` `@team\\x1b[2J\\n# title ``") {
		t.Errorf("got %q and %q", text, markdown)
	}
}

func TestTheCauseIsNotBuried(t *testing.T) {
	v := &verdict.Verdict{Symptom: verdict.PermanentDiff}
	for i := range 20 {
		v.Causes = append(v.Causes, verdict.Cause{Resource: "r.a", Attribute: fmt.Sprint("b.c", i), Stored: jsontree.Int(1), Rule: fmt.Sprint("rule-", i/2)})
	}
	text, _, _ := inEachForm(t, v)
	if len(v.Attributes) != 6 || len(v.Rules) != 3 || !strings.Contains(text, "b.{c0, c1, c2, c3, c4, c5}") || !strings.Contains(text, "14 further attributes") {
		t.Errorf("got %s", text)
	}
}

func TestListsAreNeverNull(t *testing.T) {
	if _, _, asJSON := inEachForm(t, &verdict.Verdict{Symptom: verdict.NotReproduced}); strings.Contains(asJSON, "null") {
		t.Errorf("got %s", asJSON)
	}
}
