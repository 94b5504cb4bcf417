package state

import (
	"errors"
	"time"
)

func (w *World) now(p *project) time.Time {
	base := w.config.FixedTime
	if base.IsZero() {
		base = time.Now()
	}
	return base.Add(w.all.ClockOffset).Add(p.ClockOffset).UTC().Truncate(time.Microsecond)
}

func (w *World) operationTime(p *project) time.Duration {
	for _, chosen := range [...]*time.Duration{p.OperationTime, w.all.OperationTime} {
		if chosen != nil {
			return *chosen
		}
	}
	return w.config.OperationTime
}

// steer changes the controls of one project, or with "" of all, if the result is valid.
func (w *World) steer(projectID string, change func(*Controls)) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	controls := &w.all
	if projectID != "" {
		if err := w.makeRoom(projectID); err != nil {
			return err
		}
		controls = &w.project(projectID).Controls
	}
	changed := *controls
	change(&changed)
	if err := changed.check(); err != nil {
		return err
	}
	*controls = changed
	return nil
}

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

// Clock returns the time and the operation time of one project, or with "" of all.
func (w *World) Clock(projectID string) (now time.Time, operationTime time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	p := w.projects[projectID]
	if p == nil {
		p = &project{}
	}
	return w.now(p), w.operationTime(p)
}

const maxOffset = 100 * 365 * 24 * time.Hour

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
