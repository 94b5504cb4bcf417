package sweep

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/validation"
)

// Report is the answer of a sweep. Its JSON is what --json prints.
type Report struct {
	Bugs     []*Bug   `json:"bugs"`
	Coverage Coverage `json:"coverage"`
	// Fixed are the baseline's lines whose attribute was tried and no longer shows the symptom.
	Fixed []string `json:"fixed,omitempty"`

	Provider     string `json:"provider"`
	ProviderName string `json:"providerName"`
	AsOf         string `json:"asOf,omitempty"`

	swept       map[string]bool // by type and path
	hasBaseline bool
}

// Bug is one cause. Its verdict is that of its smallest case, but lists the attributes of all.
type Bug struct {
	verdict.Verdict
	Mutation string `json:"mutation"`
	// IsSure is set for a bug whatever Google does.
	IsSure         bool     `json:"sure"`
	IsKnown        bool     `json:"known,omitempty"` // to the baseline
	New            []string `json:"new,omitempty"`   // the lines that the baseline lacks
	Configurations []string `json:"configurations"`  // one for each step
	Folder         string   `json:"folder,omitempty"`

	lead  finding
	lines []string // as a baseline has them
}

// harms orders the symptoms, the worst first.
var harms = map[verdict.Symptom]int{
	verdict.SilentNoOp: 0, verdict.Replacement: 1, verdict.PermanentDiff: 2, verdict.APIError: 3, verdict.ProviderError: 4, verdict.Crash: 5,
}

// harm puts last what only a block with nothing in it shows, as few write one.
func (b *Bug) harm() int {
	if b.lead.isEmptyBlock() {
		return len(harms) + harms[b.Symptom]
	}
	return harms[b.Symptom]
}

func (s *sweep) bugOf(lead finding, group []finding) *Bug {
	b := &Bug{Mutation: lead.String(), IsSure: lead.isSure(), Configurations: s.texts(lead.configs()), lead: lead}
	b.Verdict = verdict.Verdict{
		Symptom: lead.sign.Symptom, Summary: lead.sign.Summary, Causes: []verdict.Cause{lead.sign.Cause},
		Provider: s.bench.Version, ProviderName: s.bench.Name, AsOf: s.AsOf,
	}
	if lead.failure != nil {
		b.Message = lead.failure.Message
	}
	if !b.IsSure && lead.sign.Rule == "" {
		b.Assumptions = []string{"Google gives back what the emulator does here; no rule has evidence for that"}
	}
	b.Finish(validation.Rules(inside.Key{}))
	b.Attributes = nil
	for _, f := range slices.Concat([]finding{lead}, slices.SortedFunc(slices.Values(group), func(a, b finding) int { return strings.Compare(a.address(), b.address()) })) {
		isInside := b.Symptom == verdict.Crash && slices.ContainsFunc(group, func(outer finding) bool {
			return outer.kind == f.kind && len(outer.path) < len(f.path) && tfconfig.IsUnder(f.path, outer.path)
		})
		if address := strings.TrimSuffix(f.kind+"."+label+"."+f.attribute(), "."); b.Attributes == nil || !slices.Contains(b.Attributes, address) && !isInside {
			b.Attributes = append(b.Attributes, address)
		}
		b.lines = append(b.lines, f.address()+" "+string(f.sign.Symptom))
	}
	return b
}
