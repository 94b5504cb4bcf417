package state

import (
	"cmp"
	"errors"
	"time"
)

// Controls are what a test set for one project or for all.
type Controls struct {
	ClockOffset   time.Duration  `json:"clockOffsetNanos,omitempty"`
	OperationTime *time.Duration `json:"operationTimeNanos,omitempty"`
}

const maxOffset = 100 * 365 * 24 * time.Hour

func (c Controls) check() error {
	switch {
	case c.ClockOffset < 0 || c.ClockOffset > maxOffset: // a sum that overflowed is negative
		return errors.New("the clock can be at most 100 years ahead")
	case c.OperationTime != nil && *c.OperationTime < 0:
		return errors.New("the operation time must not be negative")
	default:
		return nil
	}
}

// under returns what holds in a project with these controls, given those for all.
func (c Controls) under(all Controls) Controls {
	return Controls{min(maxOffset, c.ClockOffset+all.ClockOffset), cmp.Or(c.OperationTime, all.OperationTime)}
}

func (w *World) now(c *contents) time.Time {
	base := w.config.FixedTime
	if base.IsZero() {
		base = time.Now()
	}
	return base.Add(w.all.Load().ClockOffset).Add(c.ClockOffset).UTC().Truncate(time.Microsecond)
}

func (w *World) operationTime(c *contents) time.Duration {
	return *cmp.Or(c.OperationTime, w.all.Load().OperationTime, &w.config.OperationTime)
}

// Clock returns the time and the operation time of one project, or with "" of all.
func (w *World) Clock(projectID string) (now time.Time, operationTime time.Duration) {
	c := noContents
	if p := w.find(projectID); p != nil && projectID != "" {
		c = p.committed.Load()
	}
	return w.now(c), w.operationTime(c)
}

// Advance moves the clock of one project, or with "" of all.
func (w *World) Advance(projectID string, by time.Duration) error {
	if by < 0 {
		return errors.New("the clock only moves forward")
	}
	return w.steer(projectID, func(c *Controls) { c.ClockOffset += by })
}

// SetOperationTime sets how long later operations run in one project, or with "" in all.
func (w *World) SetOperationTime(projectID string, d time.Duration) error {
	return w.steer(projectID, func(c *Controls) { c.OperationTime = &d })
}

// steer changes the controls of one project, or with "" of all, if the result is valid.
// It runs the work that falls due, so that no other project's look at a shared table has to.
func (w *World) steer(projectID string, change func(*Controls)) error {
	if projectID == "" {
		return w.steerAll(change)
	}
	p, err := w.lock(projectID)
	if err != nil {
		return err
	}
	defer w.unlock(p)
	next := p.committed.Load().draft()
	change(&next.Controls)
	if err := next.check(); err != nil {
		return err
	}
	w.publish(p, next)
	w.drain(p, w.now(next))
	return nil
}

func (w *World) steerAll(change func(*Controls)) error {
	for swapped := false; !swapped; {
		old := w.all.Load()
		next := *old
		change(&next)
		if err := next.check(); err != nil {
			return err
		}
		swapped = w.all.CompareAndSwap(old, &next)
	}
	for _, p := range w.busyProjects() {
		p.mu.Lock()
		w.drain(p, w.now(p.committed.Load()))
		w.unlock(p)
	}
	return nil
}
