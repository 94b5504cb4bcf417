package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"

	"github.com/emulator/emulator/internal/support/tail"
)

// guardScript waits for the end of its input, which comes when the emulator ends, however it does. Then it removes the
// folder and kills its own process group. The folder is no argument, so that a search for the emulator's name misses it.
const guardScript = `read -r _; rm -rf -- "$FOLDER"; kill -KILL 0`

// group is the processes of one cluster and their private folder. When one ends, all do.
type group struct {
	ctx    context.Context
	end    context.CancelCauseFunc
	folder string
	leader int // the guard's process id
	ended  sync.WaitGroup
}

func newGroup(parent context.Context) (*group, error) {
	folder, err := os.MkdirTemp("", "emulator-kubernetes-")
	if err != nil {
		return nil, err
	}
	g := &group{folder: folder}
	g.ctx, g.end = context.WithCancelCause(parent)
	guard := exec.CommandContext(g.ctx, "/bin/sh", "-c", guardScript)
	guard.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH"), "FOLDER=" + folder}
	if _, err = guard.StdinPipe(); err == nil { // it stays open until the guard has ended
		err = g.run(guard, func(exit error) error { return fmt.Errorf("the shell that guards its programs has ended (%w)", exit) })
	}
	if err != nil {
		return nil, g.stop(err)
	}
	g.leader = guard.Process.Pid
	return g, nil
}

// start runs a program in the folder.
func (g *group) start(path string, args ...string) error {
	command, output := exec.CommandContext(g.ctx, path, args...), &tail.Writer{}
	command.Dir, command.Env, command.Stdout, command.Stderr = g.folder, environment(), output, output
	return g.run(command, func(exit error) error {
		return fmt.Errorf("%s has ended (%w), saying last: %q. If it is at fault, install it again: %s", path, exit, lastLine(output.String()), installAdvice)
	})
}

func (g *group) run(command *exec.Cmd, explain func(exit error) error) error {
	joinGroup(command, g.leader)
	if err := command.Start(); err != nil {
		return err
	}
	g.ended.Go(func() {
		g.end(explain(cmp.Or(command.Wait(), errors.New("exit status 0"))))
	})
	return nil
}

// stop ends the group if it still runs, and returns the first reason for its end once nothing is left of it.
func (g *group) stop(reason error) error {
	g.end(reason)
	g.ended.Wait()
	_ = os.RemoveAll(g.folder) // the reason matters more
	return context.Cause(g.ctx)
}
