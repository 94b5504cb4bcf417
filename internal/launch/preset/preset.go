// Package preset holds the projects that an emulator can start with.
package preset

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/inprocess"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

// Place is where a preset's resources go.
type Place struct{ Project, Region, Zone string }

// Preset is a project's contents, and the variables that its clients need.
type Preset struct {
	writes    func(Place) []write
	Variables func(Place) map[string]string
}

// write is one POST to an API.
type write struct{ api, path, body string }

var presets = map[string]Preset{"terraform-provider": {providerProject, providerVariables}}

// Names lists the presets.
func Names() []string { return slices.Sorted(maps.Keys(presets)) }

// Named returns a preset.
func Named(name string) (Preset, error) {
	p, found := presets[name]
	if !found {
		return p, fmt.Errorf("there is no preset %q; there is %s", name, strings.Join(Names(), ", "))
	}
	return p, nil
}

// Fill gives an emulator the preset's project. Another emulator makes it, so that it leaves no journal and no findings.
func (p Preset) Fill(s *server.Server, options server.Options, place Place) error {
	scratch, err := server.New(server.Options{AsOf: options.AsOf, Seed: options.Seed, FixedTime: options.FixedTime, OperationTime: options.OperationTime})
	if err != nil {
		return err
	}
	defer scratch.Close()
	for _, w := range p.writes(place) {
		answer := inprocess.Call(context.Background(), scratch, http.MethodPost, w.api+".googleapis.com", w.path, []byte(w.body))
		if answer.Status != http.StatusOK {
			refusal, _ := jsontree.Parse(answer.Bytes())
			return fmt.Errorf("POST %s: %s", w.path, refusal.At("error.message").Text)
		}
	}
	var snapshot bytes.Buffer
	if err := scratch.Save(&snapshot, place.Project); err != nil {
		return err
	}
	return s.Load(&snapshot)
}
