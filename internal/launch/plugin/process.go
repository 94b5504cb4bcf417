// Package plugin plans and applies simple configurations by calling a running provider itself, as Terraform would.
// That saves the second which each of Terraform's commands takes to start, and its repeated calls. It is a screen:
// what it shows is to be confirmed with Terraform.
package plugin

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/support/tail"
)

// process is a provider that serves version 5 of Terraform's plugin protocol.
type process struct {
	client *goplugin.Client
	conn   *grpc.ClientConn
	log    tail.Writer
	temp   string // its TMPDIR
}

var handshake = goplugin.HandshakeConfig{
	ProtocolVersion: 5, MagicCookieKey: "TF_PLUGIN_MAGIC_COOKIE", MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// connection is the plugin whose client is the bare connection.
type connection struct {
	goplugin.NetRPCUnsupportedPlugin
}

func (connection) GRPCServer(*goplugin.GRPCBroker, *grpc.Server) error { return nil }

func (connection) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

// start runs a provider in a folder.
func start(program, folder string, env []string) (*process, error) {
	parent := os.TempDir()
	if !terraform.FitsSocket(filepath.Join(parent, "emulator-4294967295")) {
		parent = "/tmp"
	}
	temp, err := os.MkdirTemp(parent, "emulator-")
	if err != nil {
		return nil, err
	}
	p, command := &process{temp: temp}, exec.Command(program)
	command.Dir = folder
	command.Env = slices.Concat(env, []string{"TMPDIR=" + temp, "TF_LOG_SDK=OFF", "TF_LOG_SDK_PROTO=OFF", "TF_LOG_SDK_HELPER_SCHEMA=OFF", "GOGC=400"})
	p.client = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig: handshake, Plugins: goplugin.PluginSet{"provider": connection{}}, AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Cmd: command, SkipHostEnv: true, Logger: hclog.NewNullLogger(), Stderr: &p.log,
	})
	protocol, err := p.client.Client()
	if err != nil {
		p.stop()
		return nil, fmt.Errorf("the provider does not start, and says %q: %w", strings.TrimSpace(p.log.String()), err)
	}
	p.conn = protocol.(*goplugin.GRPCClient).Conn
	return p, nil
}

// stop ends the provider, and returns the panic that it printed, if any.
func (p *process) stop() terraform.Panic {
	p.client.Kill() // it returns when the log is read to its end
	_ = os.RemoveAll(p.temp)
	return terraform.PanicIn(p.log.String())
}
