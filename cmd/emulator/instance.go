package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"github.com/emulator/emulator/internal/launch/clientenv"
	"github.com/emulator/emulator/internal/launch/preset"
	"github.com/emulator/emulator/server"
)

// instanceFlags are the flags that serve and run share.
type instanceFlags struct {
	options    server.Options
	preset     string
	load       []string
	state      string
	logFormat  string
	kubernetes kubernetesFlag
}

const strictUsage = "refuse a network, account, bucket, script, key or machine type that was not made, loaded or Google's own"

// strictFromEnvironment lets run and check read this one variable, since a gate that ignored it would pass in silence.
func strictFromEnvironment(flags *pflag.FlagSet) error {
	only := pflag.NewFlagSet("", pflag.ContinueOnError)
	only.AddFlag(flags.Lookup("strict"))
	return fillFromEnvironment(only)
}

func (f *instanceFlags) register(flags *pflag.FlagSet, logFormat string) {
	flags.StringVar(&f.options.AsOf, "as-of", "", "behave as Google did in a month, written `YYYY-MM`")
	flags.BoolVar(&f.options.Lenient, "lenient", false, "pass over unknown fields and enum values")
	flags.BoolVar(&f.options.Strict, "strict", false, strictUsage)
	f.kubernetes.register(flags)
	flags.DurationVar(&f.options.OperationTime, "operation-time", 0, "how long operations and jobs run, such as 30s")
	flags.Func("seed", "make ids and zones repeat, from a `number`", func(text string) error {
		seed, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return errors.New("write a whole number")
		}
		f.options.Seed = &seed
		return nil
	})
	flags.Func("fixed-time", "stop the clock at a `time`, such as 2026-01-02T15:04:05Z", func(text string) (err error) {
		if f.options.FixedTime, err = time.Parse(time.RFC3339, text); err != nil {
			return errors.New("write a time such as 2026-01-02T15:04:05Z")
		}
		return nil
	})
	flags.StringVar(&f.preset, "preset", "", "start with a built-in project: the `name` terraform-provider has what the provider's acceptance tests expect")
	flags.StringArrayVar(&f.load, "load", nil, "start with a `file`: a snapshot, or what gcloud describe or list printed (repeatable)")
	flags.StringVar(&f.state, "state", "", "keep the state in a `file` across restarts")
	flags.StringVar(&f.logFormat, "log-format", logFormat, "the `format` of the line logged for each request: text, json or none")
}

// instance is a listening emulator, its log and the file that keeps its state.
type instance struct {
	*server.Server
	log   *logQueue
	state *stateFile // nil without --state

	variables map[string]string // what the preset's clients need
}

func (f *instanceFlags) start(address string) (*instance, error) {
	outliveReaders()
	log, err := newLog(os.Stderr, f.logFormat)
	if err != nil {
		return nil, err
	}
	f.options.Logger = log.Logger
	if f.options.Kubernetes, err = f.kubernetes.find(); err != nil {
		return nil, err
	}
	s, err := server.New(f.options)
	if err != nil {
		return nil, err
	}
	i := &instance{Server: s, log: log}
	if f.preset != "" {
		if err := i.fill(f.preset, f.options); err != nil {
			return nil, fmt.Errorf("--preset: %w", err)
		}
	}
	for _, path := range f.load {
		if err := loadFile(s, path); err != nil {
			return nil, err
		}
	}
	if f.state != "" {
		if i.state, err = openStateFile(s, f.state); err != nil {
			return nil, err
		}
	}
	if err := i.listen(address); err != nil {
		if i.Close(); i.state != nil {
			i.state.lock.release()
		}
		return nil, err
	}
	return i, nil
}

// fill puts a preset in the project that clients with this environment will use.
func (i *instance) fill(name string, options server.Options) error {
	chosen, err := preset.Named(name)
	if err != nil {
		return err
	}
	current := clientenv.Parse(os.Environ())
	place := preset.Place{Project: current.Project()}
	place.Region, place.Zone = current.Location()
	i.variables = chosen.Variables(place)
	return chosen.Fill(i.Server, options, place)
}

func (i *instance) listen(address string) error {
	if err := i.Listen(address); err != nil {
		return fmt.Errorf("cannot listen on %s: %w", address, rootCause(err))
	}
	if i.state == nil {
		return nil
	}
	return i.state.keepSaving(i.log.Logger)
}

// stop ends the last request before the last save, so that no answered write is lost.
func (i *instance) stop() error {
	defer i.log.flush()
	i.Close()
	if i.state == nil {
		return nil
	}
	return i.state.close()
}

func loadFile(s *server.Server, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot load %s: %w", path, rootCause(err))
	}
	defer func() { _ = file.Close() }()
	if err := s.Load(file); err != nil {
		return fmt.Errorf("cannot load %s: %w", path, err)
	}
	return nil
}

// rootCause drops the layers in which the os and net packages repeat the path or address.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
