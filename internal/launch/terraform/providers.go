package terraform

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const (
	terraformRegistry = "registry.terraform.io"
	tofuRegistry      = "registry.opentofu.org"
	platform          = runtime.GOOS + "_" + runtime.GOARCH
)

// The two providers.
const (
	Google     = "google"
	GoogleBeta = "google-beta"
)

// Providers says where releases come from: a mirror, else a registry.
type Providers struct {
	Mirror   string // an unpacked filesystem mirror
	Registry string // the URL of a providers.v1 service; "" for the program's own
}

// Releases lists the versions of a provider, in no order.
func (p Providers) Releases(ctx context.Context, program Program, name string) ([]string, error) {
	if p.Mirror == "" {
		return p.listRegistry(ctx, program, name)
	}
	if _, err := os.ReadDir(p.Mirror); err != nil {
		return nil, fmt.Errorf("cannot read the mirror: %w", err)
	}
	var versions []string
	for _, host := range []string{terraformRegistry, tofuRegistry} {
		entries, _ := os.ReadDir(filepath.Join(p.Mirror, host, "hashicorp", name)) // most mirrors have one host
		for _, entry := range entries {
			if programIn(p.Mirror, name, entry.Name()) != "" {
				versions = append(versions, entry.Name())
			}
		}
	}
	return versions, nil
}

func (p Providers) listRegistry(ctx context.Context, program Program, name string) ([]string, error) {
	base := p.Registry
	if base == "" {
		base = "https://" + program.registryHost() + "/v1/providers"
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(base, "/")+"/hashicorp/"+name+"/versions", nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var list struct{ Versions []struct{ Version string } }
	if err := json.NewDecoder(io.LimitReader(response.Body, 16<<20)).Decode(&list); err != nil || len(list.Versions) == 0 {
		return nil, fmt.Errorf("%s answered %s, with no list of versions", request.URL, response.Status)
	}
	var versions []string
	for _, v := range list.Versions {
		versions = append(versions, v.Version)
	}
	return versions, nil
}

// programIn finds a release in a folder that is laid out as a mirror; "" if it is not there.
func programIn(mirror, name, version string) string {
	for _, host := range []string{terraformRegistry, tofuRegistry} {
		folder := filepath.Join(mirror, host, "hashicorp", name, version, platform)
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "terraform-provider-") {
				return filepath.Join(folder, entry.Name())
			}
		}
	}
	return ""
}

// CacheFolder returns a folder in the user's cache, and makes it.
func CacheFolder(name string) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder to keep providers in: %w", err)
	}
	folder := filepath.Join(root, "emulator", name)
	return folder, os.MkdirAll(folder, 0o700)
}

// Locate returns the path of a release's program. It calls downloading first, if that is needed.
func (p Providers) Locate(ctx context.Context, program Program, name, version string, downloading func()) (string, error) {
	root := p.Mirror
	if root == "" {
		var err error
		if root, err = CacheFolder("releases"); err == nil && programIn(root, name, version) == "" {
			downloading()
			err = p.download(ctx, program, root, name, version)
		}
		if err != nil {
			return "", fmt.Errorf("cannot download %s %s (--providers takes a mirror instead): %w", name, version, err)
		}
	}
	if path := programIn(root, name, version); path != "" {
		return filepath.Abs(path)
	}
	return "", fmt.Errorf("%s holds no %s %s for %s", root, name, version, platform)
}

// download has the program's own init fetch and verify a release, with the user's settings. Only a whole one enters the cache.
func (p Providers) download(ctx context.Context, program Program, cache, name, version string) error {
	staging, err := os.MkdirTemp(cache, ".download-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	w := Workspace{Program: program, Dir: staging, Env: append(UserEnvironment(), "TF_PLUGIN_CACHE_DIR="+staging, "TMPDIR="+staging)}
	if p.Registry != "" {
		settings := fmt.Sprintf("host %q {\n  services = { \"providers.v1\" = %q }\n}\n", program.registryHost(), strings.TrimSuffix(p.Registry, "/")+"/")
		if w.Env, err = withSettings(w.Env, staging, settings); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(staging, "main.tf"), []byte(Requirement(name, version)), 0o600); err != nil {
		return err
	}
	if err := w.Init(ctx); err != nil {
		return err
	}
	release := filepath.Join(program.registryHost(), "hashicorp", name, version, platform)
	err = errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(cache, release)), 0o700), os.Rename(filepath.Join(staging, release), filepath.Join(cache, release)))
	if programIn(cache, name, version) != "" { // another run may have been quicker
		return nil
	}
	return err
}

// Requirement is the block that gives a provider's release the local name google. The version may be "".
func Requirement(name, version string) string {
	fields := fmt.Sprintf("source = %q", "hashicorp/"+name)
	if version != "" {
		fields += fmt.Sprintf(", version = %q", version)
	}
	return "terraform {\n  required_providers {\n    google = { " + fields + " }\n  }\n}\n"
}
