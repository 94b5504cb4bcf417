// Package e2e drives real clients against the emulator's binary. The clients are
// found in the folder that $EMULATOR_E2E_TOOLS names, by default .ci/tools, where
// .ci/install-tools puts them.
package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
)

// binaryFolder holds the binary that the tests build.
var binaryFolder string

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == goClientArgument {
		goClient()
		return
	}
	// The clients sleep for much of their time. A -parallel flag still wins.
	err := flag.Set("test.parallel", strconv.Itoa(runtime.GOMAXPROCS(0)+2))
	if err == nil {
		binaryFolder, err = os.MkdirTemp("", "emulator-e2e-")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(binaryFolder) }()
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	// The test cache knows only of imports and of files that the test itself opens.
	if _, err := os.ReadDir("../cmd/emulator"); err != nil {
		return nil, err
	}
	return exec.Command("go", "build", "-buildvcs=false", "-o", binaryFolder, "../cmd/emulator").CombinedOutput()
})

func emulatorBinary(t testing.TB) string {
	t.Helper()
	if output, err := build(); err != nil {
		t.Fatalf("building the emulator: %v\n%s", err, output)
	}
	return filepath.Join(binaryFolder, "emulator")
}

// tool returns the one path in the tools folder that matches a pattern.
func tool(t testing.TB, pattern string) string {
	t.Helper()
	pattern, err := filepath.Abs(filepath.Join(cmp.Or(os.Getenv("EMULATOR_E2E_TOOLS"), "../.ci/tools"), pattern))
	if err != nil {
		t.Fatal(err)
	}
	found, _ := filepath.Glob(pattern)
	if len(found) != 1 {
		skip(t, pattern+" is missing; .ci/install-tools installs it")
	}
	return found[0]
}

// skip skips a test that this machine cannot run. In CI that is a failure.
func skip(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	saySkipped()
	t.Skip(why)
}

// Given a list of packages, go test hides what a passing one prints; the terminal still shows it.
var saySkipped = sync.OnceFunc(func() {
	const notice = "e2e: skipping tests whose real clients are missing; .ci/install-tools installs them, and -v lists the tests"
	out := os.Stderr
	if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		defer func() { _ = terminal.Close() }()
		out = terminal
	}
	_, _ = fmt.Fprintln(out, notice)
})

func mustRun(t testing.TB, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command.Args, err, output)
	}
	return string(output)
}

// must is for steps that only a broken machine fails, and for the Go client.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
