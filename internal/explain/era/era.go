// Package era names the month whose behaviour of Google's is wanted, and holds
// the tables of values that moved over time.
package era

import (
	"fmt"
	"time"
)

// Month is a calendar month written as YYYYMM, such as 2023_02, so that months
// compare with < and read well in tables. Zero means "no month".
type Month int

// Latest is the default era: the newest month that the evidence covers.
const Latest Month = 2026_12

// Parse reads YYYY-MM.
func Parse(text string) (Month, error) {
	t, err := time.Parse("2006-01", text)
	if err != nil || t.Year() == 0 {
		return 0, fmt.Errorf("%q is not a month: write YYYY-MM, such as 2023-02", text)
	}
	return Of(t), nil
}

// Of returns the month that holds t.
func Of(t time.Time) Month { return Month(t.Year()*100 + int(t.Month())) }

// Start returns the month's first instant in UTC.
func (m Month) Start() time.Time {
	return time.Date(int(m)/100, time.Month(m%100), 1, 0, 0, 0, 0, time.UTC)
}

func (m Month) String() string { return fmt.Sprintf("%04d-%02d", int(m)/100, int(m)%100) }

// MarshalText writes YYYY-MM.
func (m Month) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads YYYY-MM.
func (m *Month) UnmarshalText(text []byte) (err error) {
	*m, err = Parse(string(text))
	return err
}

// Table maps the month in which each value was first seen to that value.
type Table[T any] map[Month]T

// At returns the value in a month. Before the first evidence the earliest
// known value holds.
func (t Table[T]) At(month Month) T {
	var earliest, latest Month
	for since := range t {
		if earliest == 0 || since < earliest {
			earliest = since
		}
		if since <= month {
			latest = max(latest, since)
		}
	}
	return t[max(earliest, latest)]
}
