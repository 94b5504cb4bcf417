package trial

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/launch/plugin"
	"github.com/emulator/emulator/server"
)

// Moment is one project of a screen's trial, after a step. The zero value is an empty emulator.
type Moment struct {
	project, snapshot string
	exchanges         string // as JSON
	state             plugin.Saved
}

// Moment returns what the steps have left in a project.
func (t *Trial) Moment(project string) (Moment, error) {
	var snapshot strings.Builder
	all, _ := t.recorded()
	exchanges, err := json.Marshal(all)
	err = errors.Join(err, t.emulator.Save(&snapshot, project))
	return Moment{project, snapshot.String(), string(exchanges), t.Screen.Save()}, err
}

// HasState reports whether a step has been applied at the moment.
func (m Moment) HasState() bool { return m.state != nil }

// Backdrop returns only what Google holds, as if someone else had made it.
func (m Moment) Backdrop() Moment { return Moment{project: m.project, snapshot: m.snapshot} }

// Resume takes a screen's trial to a moment, with its provider still running. The moment moves into a project whose name is as long as
// its own. If it has a state, the workspace must hold the configuration that made it.
func (t *Trial) Resume(m Moment, project string) (err error) {
	moved := strings.NewReplacer(m.project, project, mint.ProjectNumber(m.project), mint.ProjectNumber(project))
	var exchanges []server.Exchange
	t.emulator.Reset(server.AllProjects)
	if m.snapshot != "" {
		err = t.emulator.Load(strings.NewReader(moved.Replace(m.snapshot)))
	}
	if m.HasState() {
		err = errors.Join(err, json.Unmarshal([]byte(moved.Replace(m.exchanges)), &exchanges))
	}
	t.mu.Lock()
	t.exchanges, t.stepStart, t.earlier = exchanges, 0, nil
	t.mu.Unlock()
	if err = errors.Join(err, t.Screen.Restore(m.state, moved)); err == nil && m.HasState() {
		t.earlier, err = t.resources(true)
	}
	return err
}
