package terraform

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// UserEnvironment returns this process's variables, less those that would lead a command to another state or change its output.
func UserEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"TF_CLI_ARGS", "TF_DATA_DIR=", "TF_WORKSPACE=", "TF_LOG", "TF_ENCRYPTION=", "TF_CLOUD_"}, func(prefix string) bool {
			return strings.HasPrefix(entry, prefix)
		})
	})
}

// FitsSocket reports whether a folder can be a provider's TMPDIR. It may put its socket there, whose path has some 100 bytes at most.
func FitsSocket(folder string) bool { return len(folder) <= 80 || runtime.GOOS == "windows" }

func withSettings(env []string, folder, settings string) ([]string, error) {
	path := filepath.Join(folder, "cli.tfrc")
	return append(slices.Clip(env), "TF_CLI_CONFIG_FILE="+path), os.WriteFile(path, []byte(settings), 0o600)
}

// Installation says which programs a workspace runs as its providers.
type Installation struct {
	Mirror string // if set, nothing is downloaded
	Binary string // serves as google and google-beta, with no init
}

// Apply writes the settings into a folder of their own, and returns the environment with them.
func (i Installation) Apply(env []string, folder string) ([]string, error) {
	var methods strings.Builder
	if i.Binary != "" {
		methods.WriteString("  dev_overrides {\n")
		for _, name := range []string{Google, GoogleBeta} {
			if err := link(i.Binary, filepath.Join(folder, name), name); err != nil {
				return nil, err
			}
			for _, host := range []string{terraformRegistry, tofuRegistry} {
				fmt.Fprintf(&methods, "    %q = %q\n", host+"/hashicorp/"+name, filepath.Join(folder, name))
			}
		}
		methods.WriteString("  }\n")
	}
	if i.Mirror == "" {
		methods.WriteString("  direct {}\n")
	} else {
		mirror := filepath.Join(folder, "mirror")
		if err := underBothHosts(i.Mirror, mirror); err != nil {
			return nil, err
		}
		fmt.Fprintf(&methods, "  filesystem_mirror {\n    path = %q\n  }\n", mirror)
	}
	return withSettings(env, folder, "provider_installation {\n"+methods.String()+"}\n")
}

func link(program, folder, name string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	suffix := ""
	if strings.HasSuffix(program, ".exe") {
		suffix = ".exe"
	}
	if err := os.Symlink(program, filepath.Join(folder, "terraform-provider-"+name+suffix)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// underBothHosts lays a mirror out again, so that its releases answer to either registry's name.
// Where it has no google-beta, google answers to that name too.
func underBothHosts(mirror, into string) error {
	mirror, err := filepath.Abs(mirror)
	if err != nil {
		return err
	}
	programs, _ := fs.Glob(os.DirFS(mirror), "*/*/*/*/"+platform+"/terraform-provider-*")
	hasBeta := slices.ContainsFunc(programs, func(path string) bool { return strings.Contains(path, "/hashicorp/"+GoogleBeta+"/") })
	for _, program := range programs {
		parts := strings.Split(program, "/")
		namespace, names, version := parts[1], []string{parts[2]}, parts[3]
		if parts[2] == Google && !hasBeta {
			names = append(names, GoogleBeta)
		}
		for _, host := range []string{parts[0], terraformRegistry, tofuRegistry} {
			for _, name := range names {
				if err := link(filepath.Join(mirror, program), filepath.Join(into, host, namespace, name, version, platform), name); err != nil {
					return err
				}
			}
		}
	}
	return os.MkdirAll(into, 0o700)
}
