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
