package sweep

import (
	"fmt"
	"path/filepath"

	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// keep leaves each bug's smallest configuration in a folder of its own.
func (s *sweep) keep(bugs []*Bug) error {
	if s.Keep == "" {
		return nil
	}
	taken := map[string]int{}
	for _, b := range bugs {
		var steps []*tfconfig.Node
		for _, step := range s.completed(false, b.lead.configs()...) {
			steps = append(steps, step.Node)
		}
		names := append([]string{b.lead.kind}, b.lead.path...)
		name := fmt.Sprintf("%s-%s", b.Symptom, names[len(names)-1])
		if taken[name]++; taken[name] > 1 {
			name += fmt.Sprintf("-%d", taken[name])
		}
		b.Folder = filepath.Join(s.Keep, name)
		if err := s.bench.Keep(b.Folder, steps, &b.Verdict); err != nil {
			return err
		}
	}
	return nil
}
