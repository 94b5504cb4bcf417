package issue

import (
	"cmp"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/support/lazy"
)

var (
	datedLine = lazy.Regexp(`(?i)opened|created|reported|comment|posted|filed|\bdate\b`)
	dateForms = lazy.Regexp(`\b(20\d\d-\d\d-\d\d)|\b([A-Z][a-z]{2})[a-z]*\.? (\d\d?)(?:st|nd|rd|th)?,? (20\d\d)\b|\b(\d\d?) ([A-Z][a-z]{2})[a-z]*,? (20\d\d)\b`)
)

// findDate takes the first date that says when the report was written, else that of its log, else any in its words.
func findDate(prose []line, logged time.Time) time.Time {
	var other time.Time
	for _, l := range prose {
		if !strings.Contains(l.text, "20") || strings.ContainsAny(l.text, `"=`) {
			continue
		}
		m := dateForms().FindStringSubmatch(l.text)
		if m == nil {
			continue
		}
		day, err := time.Parse(time.DateOnly, m[1])
		if err != nil {
			day, _ = time.Parse("Jan 2 2006", m[2]+m[6]+" "+m[3]+m[5]+" "+m[4]+m[7])
		}
		if !day.IsZero() && datedLine().MatchString(l.text) && !strings.Contains(l.text, "Time") {
			return day
		}
		other = cmp.Or(other, day)
	}
	return cmp.Or(logged, other)
}
