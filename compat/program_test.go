package compat

import (
	"bufio"
	"cmp"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

const thisTree = ".."

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "compat-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(text)
}

// dependOnSources makes go test's cache see the files that only a child process reads.
var dependOnSources = sync.OnceValue(func() error {
	return filepath.WalkDir(thisTree, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != thisTree && entry.Name()[0] == '.' {
			return filepath.SkipDir
		}
		return err
	})
})

// program is the path of a built emulator.
type program string

var built = map[string]program{}

func build(t *testing.T, tree string) program {
	t.Helper()
	check(t, dependOnSources())
	if built[tree] == "" {
		folder, err := os.MkdirTemp(scratch, "")
		check(t, err)
		path := filepath.Join(folder, "emulator.exe")
		if output, err := exec.Command("go", "build", "-C", tree, "-buildvcs=false", "-o", path, "./cmd/emulator").CombinedOutput(); err != nil {
			t.Fatalf("building %s: %v\n%s", tree, err, output)
		}
		built[tree] = program(path)
	}
	return built[tree]
}

// command leaves out the variables that stand for flags.
func (p program) command(args ...string) *exec.Cmd {
	command := exec.Command(string(p), args...)
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "EMULATOR_") {
			command.Env = append(command.Env, variable)
		}
	}
	return command
}

func (p program) output(t *testing.T, input string, args ...string) string {
	t.Helper()
	command := p.command(args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if len(output) == 0 {
		t.Fatalf("emulator %s printed nothing: %v", strings.Join(args, " "), err)
	}
	return string(output)
}

// served is a running "emulator serve".
type served struct {
	t       *testing.T
	process *exec.Cmd
	address string
}

func (p program) serve(t *testing.T, flags ...string) served {
	t.Helper()
	process := p.command(append([]string{
		"serve", "--listen", "127.0.0.1:0", "--seed", "1", "--fixed-time", "2026-11-02T10:00:00Z", "--log-format", "none",
	}, flags...)...)
	log, err := process.StderrPipe()
	check(t, err)
	check(t, process.Start())
	t.Cleanup(func() { _, _ = process.Process.Kill(), process.Wait() })
	line, _ := bufio.NewReader(log).ReadString('\n')
	address, listens := strings.CutPrefix(strings.TrimSpace(line), "listening on http://")
	if !listens {
		t.Fatalf("serve said %q", line)
	}
	return served{t, process, address}
}

// call is a request to one of Google's APIs or, without one, to a control route.
type call struct {
	api, verb, path, body string
	takes                 string // the operation time
}

func (c call) String() string {
	return strings.TrimSpace(c.api + " " + cmp.Or(c.verb, "GET") + " " + c.path)
}

// try returns the answer's status and its body, as a JSON string if it is not JSON.
func (s served) try(c call) (int, jsontree.Value) {
	s.t.Helper()
	if c.api == "" {
		c.path = "/_emulator" + c.path
	}
	request, err := http.NewRequest(c.verb, "http://"+s.address+c.path, strings.NewReader(c.body))
	check(s.t, err)
	if c.api != "" {
		request.Host = c.api + ".googleapis.com"
	}
	if c.takes != "" {
		request.Header.Set("X-Emulator-Operation-Time", c.takes)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	check(s.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	check(s.t, err)
	value, err := jsontree.Parse(body)
	if err != nil {
		value = jsontree.Text(strconv.QuoteToASCII(string(body)))
	}
	return response.StatusCode, value
}

func (s served) do(c call) jsontree.Value {
	s.t.Helper()
	status, answer := s.try(c)
	if status >= http.StatusBadRequest {
		s.t.Fatalf("%s: status %d: %s", c, status, answer)
	}
	return answer
}
