package sweep

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/complete"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
)

// The search for a valid configuration ends after so many attempts, or so many with one answer, which then is not about the value.
const (
	mostAttempts = 14
	mostAlike    = 3
)

// search mends a configuration by what is said against it, until it is taken. It returns nil if it never is.
func (p *probe) search(ctx context.Context, c config) (*created, error) {
	answers := map[string]int{}
	for range mostAttempts {
		p.fillRequired(c.subject(), nil)
		c = p.completed(true, c)[0]
		made, err := p.make(ctx, c)
		if err != nil || !made.isRefused() {
			return made, err
		}
		if !p.rearrange(c, made.Failure) {
			answers[made.Failure.Message]++
			if p.note(made.Failure); answers[made.Failure.Message] == mostAlike || !p.revalue(c, made.Failure) {
				break
			}
		}
	}
	p.obstacle = cmp.Or(p.obstacle, "the provider's rules on which attributes go together could not be met")
	return nil, nil
}

// note keeps the first thing that Google had against a value, which says more than the provider's validation.
func (p *probe) note(f *trial.Failure) {
	if p.obstacle == "" || f.WasPlanned && !p.wasSent {
		p.obstacle, p.wasSent = caseProject().ReplaceAllString(f.Message, project), f.WasPlanned
	}
}

var (
	// The schema does not mark what is required in a list of objects, either.
	needs     = lazy.Regexp("(?:one|all) of `([^`]+)` must be specified|\"([\\w.]+)\"(?:: required field is not set| is required)")
	conflicts = lazy.Regexp("only one of `([^`]+)` can be specified|conflicts with ([\\w.]+)")
)

// pathsIn reads the provider's list of attributes, such as a.0.b,a.0.c.
func (p *probe) pathsIn(list string) (paths [][]string) {
	for name := range strings.SplitSeq(list, ",") {
		if path := strings.Split(tfconfig.ListIndex().ReplaceAllString(strings.TrimSpace(name), ""), "."); p.shapeAt(path) != nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// rearrange meets one of the rules that the schema omits, on attributes that need or exclude each other.
func (p *probe) rearrange(c config, f *trial.Failure) bool {
	subject := c.subject()
	isOwn := func(path []string) bool { return tfconfig.Overlap(path, p.path) }
	for _, d := range f.Errors {
		if m := conflicts().FindStringSubmatch(d.Text()); m != nil {
			for _, path := range p.pathsIn(m[1] + m[2]) {
				if other := subject.Get(path...); other != nil && !isOwn(path) {
					subject.Remove(other)
					return true
				}
			}
		}
		if m := needs().FindStringSubmatch(d.Text()); m != nil {
			paths := p.pathsIn(m[1] + m[2])
			slices.SortStableFunc(paths, func(a, b []string) int { return p.awkwardness(a) - p.awkwardness(b) })
			for _, path := range paths {
				if subject.Get(path...) == nil && !isOwn(path) {
					p.put(reach(subject, path[:len(path)-1]), path)
					p.addSiblings(c, path)
					return true
				}
			}
		}
	}
	return false
}

// awkwardness orders the siblings of which one is needed: a plain attribute that needs nothing itself comes first.
func (p *probe) awkwardness(path []string) int {
	return len(p.hintedSiblings(place{p.kind, path})) + len(p.shapeAt(path).Fields)
}

// revalue gives the next value to the attribute that a failure names, or else to the probe's own.
func (p *probe) revalue(c config, f *trial.Failure) bool {
	if isUnfinished(f) {
		return false
	}
	var suspects [][]string
	for _, d := range f.Errors {
		suspects = append(suspects, d.Attribute)
	}
	for _, s := range f.Signs {
		suspects = append(suspects, s.Path)
	}
	if slices.ContainsFunc(suspects, func(path []string) bool { return slices.Equal(path, p.path) }) {
		suspects = nil
	}
	for _, path := range append(suspects, p.path) {
		node := c.subject().Get(path...)
		if node == nil || node.IsBlock() || p.shapeAt(path) == nil {
			continue
		}
		if left := p.refuse(path, node.Expr, f.Message); len(left) > 0 {
			node.Expr = left[0]
			return true
		}
	}
	return false
}

// refuse strikes a value from an attribute's candidates, and takes in those that the message offers.
func (p *probe) refuse(path []string, value, message string) []string {
	name, typ, left := strings.Join(path, "."), p.shapeAt(path).Type, p.candidates(path)
	p.refused[name] = append(p.refused[name], value)
	if choices := complete.Choices(message); choices != nil {
		left = choices
	} else if _, said, hasStatus := strings.Cut(message, ": "); !hasStatus || len(p.refused[name]) > 1 {
		// Few of a long message's words are values, so they come after two more of our own, and Google's only once a second is refused.
		left = slices.Concat(left[:min(len(left), 2)], offered(cmp.Or(said, message)), left)
	}
	p.left[name] = slices.DeleteFunc(fitted(left, typ), func(other string) bool { return slices.Contains(p.refused[name], other) })
	return p.left[name]
}
