package sweep

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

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

// confirm has Terraform run a case of each group, and puts into the report those that it shows too.
func (s *sweep) confirm(ctx context.Context, groups [][]finding, r *Report) error {
	bugs, progress := make([]*Bug, len(groups)), s.ticker()
	var started atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(min(runtime.GOMAXPROCS(0)+1, mostRunners))
	for i, group := range groups {
		workers.Go(func() (err error) {
			progress(fmt.Sprintf("confirming bug %d of %d with Terraform", started.Add(1), len(groups)))
			bugs[i], err = s.confirmed(ctx, group)
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	r.Bugs = []*Bug{}
	for i, bug := range bugs {
		if lead := groups[i][0]; bug == nil {
			r.Coverage.Unconfirmed = append(r.Coverage.Unconfirmed, Skipped{lead.address(), fmt.Sprintf("%s on: %s", lead.sign.Symptom, lead.mutation)})
		} else {
			r.Bugs = append(r.Bugs, bug)
		}
	}
	slices.SortStableFunc(r.Bugs, func(a, b *Bug) int {
		return cmp.Or(a.harm()-b.harm(), strings.Compare(a.Attributes[0], b.Attributes[0]))
	})
	return nil
}

// confirmed returns nil if Terraform shows neither of a group's first two cases.
func (s *sweep) confirmed(ctx context.Context, group []finding) (*Bug, error) {
	for _, screened := range group[:min(len(group), 2)] {
		result, err := s.bench.Confirm(ctx, s.texts(screened.configs()))
		if err != nil {
			return nil, err
		}
		shown := slices.DeleteFunc(screened.bugsIn(result, false), func(f finding) bool { return f.what() != screened.what() })
		if i := slices.IndexFunc(shown, func(f finding) bool { return f.address() == screened.address() }); i >= 0 {
			return s.bugOf(shown[i], group), nil
		}
	}
	return nil, nil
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
			return outer.kind == f.kind && len(outer.path) < len(f.path) && isUnder(f.path, outer.path)
		})
		if address := strings.TrimSuffix(f.kind+"."+label+"."+f.attribute(), "."); b.Attributes == nil || !slices.Contains(b.Attributes, address) && !isInside {
			b.Attributes = append(b.Attributes, address)
		}
		b.lines = append(b.lines, f.address()+" "+string(f.sign.Symptom))
	}
	return b
}

// keep leaves each bug's smallest configuration in a folder of its own.
func (s *sweep) keep(bugs []*Bug) error {
	if s.Keep == "" {
		return nil
	}
	taken := map[string]int{}
	for _, b := range bugs {
		var steps []*tfconfig.Node
		for _, step := range s.completed(false, b.lead.configs()...) {
			steps = append(steps, step.Node)
		}
		names := append([]string{b.lead.kind}, b.lead.path...)
		name := fmt.Sprintf("%s-%s", b.Symptom, names[len(names)-1])
		if taken[name]++; taken[name] > 1 {
			name += fmt.Sprintf("-%d", taken[name])
		}
		b.Folder = filepath.Join(s.Keep, name)
		if err := s.bench.Keep(b.Folder, steps, &b.Verdict); err != nil {
			return err
		}
	}
	return nil
}
