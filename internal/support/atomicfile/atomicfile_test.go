package atomicfile

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestWriteFollowsLinksAndLeavesNoDraft(t *testing.T) {
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target"), filepath.Join(folder, "link")
	if err := Write(target, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Skipf("no links here: %v", err)
	}
	if err := Write(link, []byte("new"), 0o644); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(target)
	if entries, _ := os.ReadDir(folder); string(content) != "new" || len(entries) != 2 {
		t.Errorf("the target holds %q, and the folder %v", content, entries)
	}
	if err := Write(filepath.Join(folder, "missing", "file"), nil, 0o644); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("writing into a missing folder: %v", err)
	}
}

// The test's own binary is the writer: it saves for ever, and says when each save is done.
func TestAKillLeavesAWholeFile(t *testing.T) {
	const size, variable = 4 << 20, "ATOMICFILE_TEST_PATH"
	if path := os.Getenv(variable); path != "" {
		contents := [][]byte{bytes.Repeat([]byte("a"), size), bytes.Repeat([]byte("b"), size)}
		for i := 0; Write(path, contents[i%2], 0o644) == nil; i++ {
			fmt.Println("saved")
		}
		return
	}
	path := filepath.Join(t.TempDir(), "state.json")
	for range 8 {
		writer := exec.Command(os.Args[0], "-test.run="+t.Name())
		writer.Env = append(os.Environ(), variable+"="+path)
		output, err := writer.StdoutPipe()
		if err != nil || writer.Start() != nil {
			t.Fatalf("the writer did not start: %v", err)
		}
		line, _ := bufio.NewReader(output).ReadString('\n')
		if err := writer.Process.Kill(); err != nil || writer.Wait() == nil || line != "saved\n" {
			t.Fatalf("the writer said %q and was not killed: %v", line, err)
		}
		if content, err := os.ReadFile(path); err != nil || len(content) != size || bytes.Count(content, content[:1]) != size {
			t.Fatalf("after a kill the file has %d bytes of %d, or of two saves: %v", len(content), size, err)
		}
	}
}
