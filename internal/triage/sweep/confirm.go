package sweep

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// confirm has Terraform run a case of each group, and puts into the report those that it shows too.
func (s *sweep) confirm(ctx context.Context, groups [][]finding, r *Report) error {
	runs, progress := make([]confirmation, len(groups)), s.ticker()
	var started atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(min(runtime.GOMAXPROCS(0)+1, mostRunners))
	for i, group := range groups {
		workers.Go(func() (err error) {
			progress(fmt.Sprintf("confirming bug %d of %d with Terraform", started.Add(1), len(groups)))
			runs[i], err = s.confirmed(ctx, group)
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	r.Bugs = []*Bug{}
	for i, run := range runs {
		r.take(run, groups[i])
	}
	slices.SortStableFunc(r.Bugs, func(a, b *Bug) int {
		return cmp.Or(a.harm()-b.harm(), strings.Compare(a.Attributes[0], b.Attributes[0]))
	})
	return nil
}

// confirmation is what Terraform made of a group: a bug, a run that did not finish, or neither.
type confirmation struct {
	bug        *Bug
	unfinished []Skipped
}

// confirmed runs a group's first case, and its second if that shows nothing.
func (s *sweep) confirmed(ctx context.Context, group []finding) (c confirmation, err error) {
	for _, screened := range group[:min(len(group), 2)] {
		result, err := s.bench.Confirm(ctx, s.texts(screened.configs()))
		if err != nil {
			return c, err
		}
		if isUnfinished(result.Failure) {
			c.unfinished = append(c.unfinished, screened.skipped(result.Failure))
		}
		shown := slices.DeleteFunc(screened.bugsIn(result, false), func(f finding) bool { return f.what() != screened.what() })
		if i := slices.IndexFunc(shown, func(f finding) bool { return f.address() == screened.address() }); i >= 0 {
			return confirmation{bug: s.bugOf(shown[i], group)}, nil
		}
	}
	return c, nil
}

func (r *Report) take(c confirmation, group []finding) {
	switch lead := group[0]; {
	case c.bug != nil:
		r.Bugs = append(r.Bugs, c.bug)
	case c.unfinished != nil:
		r.Coverage.Unfinished = append(r.Coverage.Unfinished, c.unfinished...)
		for _, f := range group {
			r.swept[f.address()] = false
		}
	default:
		r.Coverage.Unconfirmed = append(r.Coverage.Unconfirmed, Skipped{lead.address(), fmt.Sprintf("%s on: %s", lead.sign.Symptom, lead.mutation)})
	}
}
