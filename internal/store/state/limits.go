package state

import (
	"sync/atomic"

	"github.com/emulator/emulator/internal/wire/apierror"
)

// usage is how much a world or a project holds.
type usage struct{ objects, bytes int64 }

func (u usage) plus(more usage) usage  { return usage{u.objects + more.objects, u.bytes + more.bytes} }
func (u usage) minus(less usage) usage { return usage{u.objects - less.objects, u.bytes - less.bytes} }

// outgrows reports whether growth would take it past a limit, or further past.
func (u usage) outgrows(limit, growth usage) bool {
	after := u.plus(growth)
	return after.objects > max(limit.objects, u.objects) || after.bytes > max(limit.bytes, u.bytes)
}

type totalUsage struct{ objects, bytes atomic.Int64 }

func (t *totalUsage) load() usage { return usage{t.objects.Load(), t.bytes.Load()} }

func (t *totalUsage) add(growth usage) {
	if growth != (usage{}) {
		t.objects.Add(growth.objects)
		t.bytes.Add(growth.bytes)
	}
}

type limits struct {
	project, total usage
	projects       int
	retired        int // the finished operations and request ids that a project remembers
}

// standardLimits leave half of the room to the others when one project is full.
var standardLimits = limits{
	project: usage{2_000_000, 4 << 30}, total: usage{4_000_000, 8 << 30}, projects: 100_000, retired: MaxRetired,
}

// MaxRetired is how many retired objects a project keeps.
const MaxRetired = 10_000

func full(limit usage, where string) error {
	return apierror.Preconditionf("The emulator holds at most %d objects and %d MiB %s. Delete some, or POST /_emulator/reset?project=ID.",
		limit.objects, limit.bytes>>20, where)
}

func (l limits) tooManyProjects() error {
	return apierror.Preconditionf("The emulator holds at most %d projects. POST /_emulator/reset.", l.projects)
}

// resize is one project's usage before and after a change.
type resize struct{ before, after usage }

// checkRoom refuses changes that leave a project or the world past a limit, and larger than it was.
func (w *World) checkRoom(resizes []resize) error {
	var sum usage
	for _, r := range resizes {
		growth := r.after.minus(r.before)
		if r.before.outgrows(w.limits.project, growth) {
			return full(w.limits.project, "for one project")
		}
		sum = sum.plus(growth)
	}
	if w.total.load().outgrows(w.limits.total, sum) {
		return full(w.limits.total, "for all projects together")
	}
	return nil
}

func (b *batch) checkGrowth() error {
	resizes := make([]resize, len(b.members))
	for i, tx := range b.members {
		resizes[i] = resize{tx.project.committed.Load().usage, tx.draft.usage}
	}
	return b.world.checkRoom(resizes)
}

// makeRoom forgets projects that hold nothing, once there are too many. It needs the world's lock.
func (w *World) makeRoom() error {
	if len(w.projects) < w.limits.projects {
		return nil
	}
	for _, p := range w.projects {
		if p.mu.TryLock() {
			if p.committed.Load().isEmpty() {
				w.forget(p)
			}
			p.mu.Unlock()
		}
	}
	if len(w.projects) >= w.limits.projects {
		return w.limits.tooManyProjects()
	}
	return nil
}

// Size adds up the objects of a file that is being read.
type Size struct{ sum usage }

// Add refuses an object past which no world could hold the file.
func (s *Size) Add(o Object) error {
	if s.sum.outgrows(standardLimits.total, o.row.usage()) {
		return full(standardLimits.total, "for all projects together")
	}
	s.sum = s.sum.plus(o.row.usage())
	return nil
}
