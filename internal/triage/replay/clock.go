package replay

import (
	"time"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/triage/paste"
)

// clock picks the time of the replay, so that the absolute times of an old request are still ahead.
func clock(text *paste.Paste, asOf string) (time.Time, []paste.Note) {
	if !text.Date.IsZero() && !text.Requests[0].IsDescribed {
		return text.Date, nil
	}
	for _, r := range text.Requests {
		for _, name := range []string{"autoStopTime", "autoDeleteTime"} {
			// A client's zero time is no date.
			if due, err := time.Parse(time.RFC3339, r.Body.At("config.lifecycleConfig."+name).Text); err == nil && due.Year() > 2000 {
				return due.Add(-time.Hour), []paste.Note{{Line: r.Line, Text: "the request was sent an hour before its " + name}}
			}
		}
	}
	if !text.Date.IsZero() {
		return text.Date, nil
	}
	if month, err := era.Parse(asOf); err == nil {
		return month.Start(), nil
	}
	return time.Now().Truncate(time.Hour), nil
}

// advanceTo moves the clock as the log's moved, so that lifetimes end where they did.
func (e *emulator) advanceTo(t time.Time) {
	const longest = 24 * time.Hour // a longer gap is between two pastes, not within one
	switch gap := t.Sub(e.logTime); {
	case t.IsZero() || gap > -longest && gap < time.Second:
		return
	case gap.Abs() < longest:
		e.control("clock", object("advance", gap.String()))
	}
	e.logTime = t
}
