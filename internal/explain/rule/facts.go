package rule

import (
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/explain/era"
)

// Facts is what every rule may know besides the request. Each API embeds it in
// a struct of its own. Facts are plain data, so rules can be run again later.
type Facts struct {
	Project string
	Era     era.Month
	Now     time.Time
	Mint    mint.Source // fresh for each request

	watcher Watcher
}

// Known is satisfied by any struct that embeds Facts.
type Known interface{ common() Facts }

func (f Facts) common() Facts { return f }

// ProjectNumber returns the number that goes with Project.
func (f Facts) ProjectNumber() string { return mint.ProjectNumber(f.Project) }

// Watch makes every List that runs with these facts report to w.
func (f *Facts) Watch(w Watcher) { f.watcher = w }

// Watcher is shown the value before a List rewrites it, with a nil rule, and
// after each rule's Apply. That is how changes are traced to rules without the
// rules reporting them.
type Watcher func(applied *Info, value proto.Message)
