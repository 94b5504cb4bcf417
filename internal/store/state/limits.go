package state

import (
	"github.com/emulator/emulator/internal/wire/apierror"
)

// usage is how much a world or a project holds.
type usage struct {
	objects int
	bytes   int64
}

func (u *usage) add(more usage) {
	u.objects += more.objects
	u.bytes += more.bytes
}

type limits struct {
	usage
	projects int
	retired  int // finished operations and request ids that are remembered
}

var standardLimits = limits{usage: usage{objects: 2_000_000, bytes: 4 << 30}, projects: 100_000, retired: 10_000}

func (l limits) full() error {
	return apierror.Preconditionf("The emulator holds at most %d objects and %d MiB. Delete some, or POST /_emulator/reset.",
		l.objects, l.bytes>>20)
}

func (l limits) tooManyProjects() error {
	return apierror.Preconditionf("The emulator holds at most %d projects. POST /_emulator/reset.", l.projects)
}

// checkGrowth refuses a world that is past a limit and has grown.
func (w *World) checkGrowth(before usage) error {
	if w.objects > max(w.limits.objects, before.objects) || w.bytes > max(w.limits.bytes, before.bytes) {
		return w.limits.full()
	}
	return nil
}

func (w *World) holdsNothing(p *project) bool {
	return p.objects == 0 && !w.busy[p] && p.Controls == Controls{}
}

// makeRoom forgets projects that hold nothing, once there are too many.
func (w *World) makeRoom(id string) error {
	if len(w.projects) < w.limits.projects || w.projects[id] != nil {
		return nil
	}
	for _, p := range w.projects {
		if w.holdsNothing(p) {
			w.forget(p)
		}
	}
	if len(w.projects) >= w.limits.projects {
		return w.limits.tooManyProjects()
	}
	return nil
}

// checkRoom refuses rows that would not fit in place of the replaced projects'.
func (w *World) checkRoom(replaced map[string]bool, added [][]row) error {
	total, projects := usage{}, len(replaced)
	for _, rows := range added {
		for _, r := range rows {
			total.add(usage{1, int64(len(r.data))})
		}
	}
	for id, p := range w.projects {
		if !replaced[id] && p.objects > 0 {
			total.add(p.usage)
			projects++
		}
	}
	switch {
	case total.objects > w.limits.objects || total.bytes > w.limits.bytes:
		return w.limits.full()
	case projects > w.limits.projects:
		return w.limits.tooManyProjects()
	default:
		return nil
	}
}
