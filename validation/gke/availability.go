package gke

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const maintenanceGuide = gkeDocs + "how-to/maintenance-windows-and-exclusions"

var frequency = constraint.Satisfies("be an RRULE whose FREQ is DAILY, WEEKLY, MONTHLY or YEARLY", func(_ constraint.Site, v jsontree.Value) bool {
	return slices.Contains([]string{"DAILY", "WEEKLY", "MONTHLY", "YEARLY"}, parseRecurrence(v.Text)["FREQ"])
})

var windowLimits = constraint.Group{
	Info: rule.Info{
		ID:       "gke.cluster.maintenance-times",
		Does:     "Refuses a maintenance window with a part missing, a time or date that does not exist, or a recurrence more often than daily.",
		Advice:   "Write the recurrence as an RRULE such as FREQ=WEEKLY;BYDAY=SA,SU.",
		Evidence: rule.Documented(reference).OurWording(),
	},
	Rows: []constraint.Row{
		{Field: "DailyMaintenanceWindow.startTime", Must: constraint.Required},
		{Field: "DailyMaintenanceWindow.startTime", Must: named("HH:MM", `([01]?\d|2[0-3]):[0-5]\d`)},
		{Field: "RecurringTimeWindow.recurrence", Must: frequency},
		{
			Field: "RecurringTimeWindow.window.endTime",
			Must: constraint.Satisfies("be after the start", func(s constraint.Site, _ jsontree.Value) bool {
				return firstOccurrence(s).length > 0
			}),
		},
		{Field: "RecurringMaintenanceWindow.recurrence", Must: constraint.Required},
		{Field: "RecurringMaintenanceWindow.recurrence", Must: frequency},
		{Field: "RecurringMaintenanceWindow.windowDuration", Must: constraint.Required},
		{Field: "RecurringMaintenanceWindow.windowStartTime", Must: constraint.Required},
		{Field: "RecurringMaintenanceWindow.delayUntil", Must: constraint.Required, When: constraint.Where("the recurrence leaves its days open", needsDate)},
		{Field: "TimeOfDay.hours", Must: constraint.Between(0, 23)},
		{Field: "TimeOfDay.minutes", Must: constraint.Between(0, 59)},
		{Field: "TimeOfDay.seconds", Must: constraint.Between(0, 59)},
		{Field: "TimeOfDay.nanos", Must: constraint.Between(0, 999_999_999)},
		{Field: "Date.year", Must: constraint.Between(1, 9999)},
		{Field: "Date.month", Must: constraint.Between(1, 12)},
		{Field: "Date.day", Must: constraint.Satisfies("be a day of that month", isInMonth)},
	},
}

func isInMonth(date constraint.Site, v jsontree.Value) bool {
	// Without a year or a month these are the year 0, a leap year, and December.
	last := time.Date(int(date.Get("year").Int64()), time.Month(date.Get("month").Int64())+1, 0, 0, 0, 0, 0, time.UTC)
	return v.Int64() >= 1 && v.Int64() <= int64(last.Day())
}

func needsDate(window constraint.Site) bool {
	r := parseRecurrence(window.Get("recurrence").Text)
	return r.interval() > 1 || ((r["FREQ"] == "WEEKLY" || r["FREQ"] == "MONTHLY") && r["BYDAY"] == "" && r["BYMONTHDAY"] == "")
}

// longerSpanSince is the month of the first copy of the guide that we saw with 92 days.
const longerSpanSince era.Month = 2026_10

var availabilityLimits = constraint.Group{
	Info: rule.Info{
		ID: "gke.cluster.maintenance-availability",
		Does: "Refuses a recurring window that gives less than 48 hours, in stretches of four or more, in some 92 days (32 until 2026-10). " +
			"Of a monthly window only the four hours are checked.",
		Advice: "Allow twelve hours a week or more.",
		Evidence: rule.Documented(maintenanceGuide).
			Inferred("the wording", "the part with 32d is quoted in public repositories whose names we lack"),
	},
	Rows: []constraint.Row{
		availabilityRow("RecurringTimeWindow", firstOccurrence, 32, 0, longerSpanSince),
		availabilityRow("RecurringTimeWindow", firstOccurrence, 92, longerSpanSince, 0),
		availabilityRow("RecurringMaintenanceWindow", eachOccurrence, 32, 0, longerSpanSince),
		availabilityRow("RecurringMaintenanceWindow", eachOccurrence, 92, longerSpanSince, 0),
	},
}

func availabilityRow(message string, read func(constraint.Site) occurrence, days int, since, until era.Month) constraint.Row {
	return constraint.Row{
		Field: message + ".recurrence", Since: since, Until: until,
		Says: "maintenance policy would go longer than " + strconv.Itoa(days) + "d without 48h maintenance availability",
		Must: constraint.Satisfies("allow 48 hours", func(s constraint.Site, v jsontree.Value) bool {
			one := read(s)
			times, known := parseRecurrence(v.Text).fewestIn(days)
			return !one.given || (one.length >= 4*time.Hour && (!known || float64(times)*one.length.Hours() >= 48))
		}),
	}
}

type occurrence struct {
	length time.Duration
	given  bool
}

func firstOccurrence(recurring constraint.Site) occurrence {
	start, _ := time.Parse(time.RFC3339, recurring.Get("window.startTime").Text) // one that is left out is long ago
	end, err := time.Parse(time.RFC3339, recurring.Get("window.endTime").Text)
	return occurrence{end.Sub(start), err == nil}
}

func eachOccurrence(recurring constraint.Site) occurrence {
	length, err := time.ParseDuration(recurring.Get("windowDuration").Text)
	return occurrence{length, err == nil}
}

// recurrence is the parts of an RRULE of RFC 5545, in upper case.
type recurrence map[string]string

func parseRecurrence(text string) recurrence {
	r := recurrence{}
	for part := range strings.SplitSeq(strings.TrimPrefix(strings.ToUpper(text), "RRULE:"), ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		r[name] = value
	}
	return r
}

func (r recurrence) interval() int {
	n, _ := strconv.Atoi(r["INTERVAL"])
	return max(n, 1)
}

// fewestIn returns how often the window opens in the leanest run of so many days. It knows plain daily and weekly rules.
func (r recurrence) fewestIn(days int) (times int, known bool) {
	switch {
	case r["BYHOUR"] != "" || r["BYMINUTE"] != "":
		return 0, false
	case r["FREQ"] == "DAILY" && r["BYDAY"] == "":
		return days / r.interval(), true
	case r["FREQ"] != "WEEKLY" && (r["FREQ"] != "DAILY" || r.interval() > 1):
		return 0, false
	}
	weekdays := []string{"MO", "TU", "WE", "TH", "FR", "SA", "SU"}
	chosen, period := strings.Split(cmp.Or(r["BYDAY"], "MO"), ","), 7*min(r.interval(), days)
	if slices.ContainsFunc(chosen, func(name string) bool { return !slices.Contains(weekdays, name) }) {
		return 0, false
	}
	opens := make([]bool, period)
	for i, name := range weekdays {
		opens[i] = slices.Contains(chosen, name)
	}
	times = days
	for first := range period {
		count := 0
		for i := range days {
			if opens[(first+i)%period] {
				count++
			}
		}
		times = min(times, count)
	}
	return times, true
}
