// Package rule is the engine behind package validation: a rule is a named, pure value,
// and a List runs its rules in fixed phases.
package rule

import (
	"iter"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/wire/apierror"
)

// Rule is one thing that Google does to a T. It has at least one function, and
// only Apply may change the value.
type Rule[F Known, T proto.Message] struct {
	Info
	Check  func(F, T) error // refuses the value as it was sent
	Apply  func(F, T)       // fills defaults and rewrites
	Verify func(F, T) error // refuses the result
}

// List is an ordered set of rules. Order picks the error that a client sees.
type List[F Known, T proto.Message] []Rule[F, T]

// Run runs every Check, then every Apply, then every Verify, skipping rules of
// other eras. It changes value in place and stops at the first refusal.
func (l List[F, T]) Run(facts F, value T) error { return l.RunJoining(facts, value, nil) }

// Result runs a list on a copy of a value, and returns the copy.
func (l List[F, T]) Result(facts F, value T, join Join) (T, error) {
	result := Copy(value)
	return result, l.RunJoining(facts, result, join)
}

// Copy returns a deep copy of a message; of nil, an empty message.
func Copy[T proto.Message](value T) T {
	if !value.ProtoReflect().IsValid() {
		empty, _ := value.ProtoReflect().New().Interface().(T)
		return empty
	}
	return proto.CloneOf(value)
}

// Join makes one refusal of the several that a phase found.
type Join func(faults []*apierror.Error) *apierror.Error

// RunJoining is Run for an API that reports several faults at once: a phase
// runs to its end, and join is called if more than one rule refused.
func (l List[F, T]) RunJoining(facts F, value T, join Join) error {
	if err := l.refuse(facts, value, join, func(r *Rule[F, T]) func(F, T) error { return r.Check }); err != nil {
		return err
	}
	common := facts.common()
	if common.watcher != nil {
		common.watcher(nil, value)
	}
	for i := range l {
		if r := &l[i]; r.Apply != nil && r.HoldsIn(common.Era) {
			r.Apply(facts, value)
			if common.watcher != nil {
				common.watcher(&r.Info, value)
			}
		}
	}
	return l.refuse(facts, value, join, func(r *Rule[F, T]) func(F, T) error { return r.Verify })
}

func (l List[F, T]) refuse(facts F, value T, join Join, phase func(*Rule[F, T]) func(F, T) error) error {
	var faults []*apierror.Error
	month := facts.common().Era
	for i := range l {
		check := phase(&l[i])
		if check == nil || !l[i].HoldsIn(month) {
			continue
		}
		if err := check(facts, value); err != nil {
			if faults = append(faults, l[i].Refuse(err)); join == nil {
				break
			}
		}
	}
	switch len(faults) {
	case 0:
		return nil
	case 1:
		return faults[0]
	default:
		return join(faults)
	}
}

// Infos describes the list's rules, for the catalogue.
func (l List[F, T]) Infos() []Info {
	infos := make([]Info, len(l))
	for i, r := range l {
		infos[i] = r.Info
	}
	return infos
}

// Lift turns rules about a part into rules about the whole. Parts yields each
// place where the part occurs, with the facts that hold there. If those have a
// Path method, the field that a rule refuses is taken to lie under that path.
func Lift[F, G Known, Whole, Part proto.Message](rules List[G, Part], parts func(F, Whole) iter.Seq2[G, Part]) List[F, Whole] {
	liftCheck := func(info *Info, check func(G, Part) error) func(F, Whole) error {
		if check == nil {
			return nil
		}
		return func(facts F, whole Whole) error {
			for local, part := range parts(facts, whole) {
				if err := check(local, part); err != nil {
					if placed, ok := any(local).(interface{ Path() string }); ok {
						return Under(placed.Path(), info.Refuse(err))
					}
					return err
				}
			}
			return nil
		}
	}
	lifted := make(List[F, Whole], len(rules))
	for i, r := range rules {
		lifted[i] = Rule[F, Whole]{Info: r.Info, Check: liftCheck(&rules[i].Info, r.Check), Verify: liftCheck(&rules[i].Info, r.Verify)}
		if r.Apply != nil {
			lifted[i].Apply = func(facts F, whole Whole) {
				for local, part := range parts(facts, whole) {
					r.Apply(local, part)
				}
			}
		}
	}
	return lifted
}

// Only yields one part, for Lift; nothing if the part is nil.
func Only[F Known, Part proto.Message](facts F, part Part) iter.Seq2[F, Part] {
	return func(yield func(F, Part) bool) {
		if part.ProtoReflect().IsValid() {
			yield(facts, part)
		}
	}
}
