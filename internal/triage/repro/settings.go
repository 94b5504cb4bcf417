package repro

import (
	"context"
	"fmt"
	"time"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/launch/terraform"
)

// Settings are what repro, check and sweep share.
type Settings struct {
	Providers terraform.Providers
	Binary    string // a provider's program, in place of a release
	AsOf      string
	Timeout   time.Duration // of one run of a configuration
	Progress  func(doing string)
}

// stoppedClock returns the start of AsOf's month if that is over, and else zero, which lets the clock run.
func (s Settings) stoppedClock() time.Time {
	if month, err := era.Parse(s.AsOf); err == nil && month < era.Of(time.Now()) {
		return month.Start()
	}
	return time.Time{}
}

// timeLimit is the cause of a run's end that took too long.
type timeLimit time.Duration

func (t timeLimit) Error() string {
	return fmt.Sprintf("the run passed its time limit of %s; --timeout sets another", time.Duration(t))
}

func (s Settings) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.Timeout, timeLimit(s.Timeout))
}
