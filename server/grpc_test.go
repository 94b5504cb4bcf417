package server_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emulator/emulator/internal/wire/schema"
	"github.com/emulator/emulator/server"
)

const (
	inRegion   = `"projectId": "p", "region": "us-central1"`
	theCluster = `{` + inRegion + `, "clusterName": "c"}`
	newCluster = `{` + inRegion + `, "cluster": {"clusterName": "c"}}`
)

func (r rig) trust(t *testing.T) *tls.Config {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(r.control.Get("/_emulator/ca.pem").Body)) {
		t.Fatal("ca.pem holds no certificate")
	}
	return &tls.Config{RootCAs: roots}
}

// connect asks the emulator for a tunnel.
func (r rig) connect(host string) (net.Conn, *http.Response, error) {
	conn, err := net.Dial("tcp", r.Addr())
	if err != nil {
		return nil, nil, err
	}
	_, _ = fmt.Fprintf(conn, "CONNECT %s HTTP/1.1\r\nHost: %s\r\n\r\n", host, host)
	response, err := http.ReadResponse(bufio.NewReader(conn), &http.Request{Method: http.MethodConnect})
	return conn, response, err
}

func TestGRPCOverTLSAndThroughTheProxy(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	for way, dialer := range map[string]func(context.Context, string) (net.Conn, error){
		"TLS": func(context.Context, string) (net.Conn, error) { return net.Dial("tcp", r.Addr()) },
		"CONNECT": func(_ context.Context, host string) (net.Conn, error) {
			conn, _, err := r.connect(host)
			return conn, err
		},
	} {
		// The host name arrives too: the global endpoint refuses a regional request.
		for host, code := range map[string]codes.Code{"us-central1-dataproc": codes.OK, "dataproc": codes.InvalidArgument} {
			r.conn = dial(t, host+".googleapis.com:443", grpc.WithContextDialer(dialer), grpc.WithTransportCredentials(credentials.NewTLS(r.trust(t))))
			if _, err := r.call(t.Context(), "ClusterController/GetCluster", theCluster); status.Code(err) != code {
				t.Errorf("%s to %s: got %v, want %v", way, host, err, code)
			}
		}
	}
}

func TestHealthAndReflection(t *testing.T) {
	r := start(t)
	services := []string{"google.cloud.dataproc.v1.ClusterController", "google.container.v1.ClusterManager", "google.longrunning.Operations"}
	for _, service := range append(services, "") {
		health, err := grpc_health_v1.NewHealthClient(r.conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: service})
		if health.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
			t.Errorf("the health of %q is %v, %v", service, health, err)
		}
	}
	stream, err := reflectionpb.NewServerReflectionClient(r.conn).ServerReflectionInfo(t.Context())
	check(t, err)
	ask := func(request *reflectionpb.ServerReflectionRequest) *reflectionpb.ServerReflectionResponse {
		check(t, stream.Send(request))
		response, err := stream.Recv()
		check(t, err)
		return response
	}
	listed := ask(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}})
	for _, service := range services {
		files := ask(&reflectionpb.ServerReflectionRequest{
			MessageRequest: &reflectionpb.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: service},
		})
		isListed := slices.ContainsFunc(listed.GetListServicesResponse().GetService(), func(s *reflectionpb.ServiceResponse) bool { return s.GetName() == service })
		if !isListed || len(files.GetFileDescriptorResponse().GetFileDescriptorProto()) == 0 {
			t.Errorf("%s: listed %v, described as %v", service, isListed, files.GetErrorResponse())
		}
	}
}

func TestRESTOnlyFieldsNeverReachAGRPCClient(t *testing.T) {
	r := start(t)
	operation := r.dataproc.Do("POST", clusters, `{"clusterName": "c", "config": {"diagnosticBucket": "rest-only"}}`).Get("name")
	for method, request := range map[string]string{
		"ClusterController/GetCluster": theCluster, "ClusterController/ListClusters": `{` + inRegion + `}`,
		"Operations/GetOperation": `{"name": ` + operation.String() + `}`,
	} {
		if answer, err := r.call(t.Context(), method, request); !strings.Contains(answer.String(), "tempBucket") || strings.Contains(answer.String(), "rest-only") {
			t.Errorf("%s gave %s, %v", method, answer, err)
		}
	}
	_, err := r.call(t.Context(), "ClusterController/UpdateCluster", `{`+inRegion+`, "clusterName": "c", "updateMask": "labels", "cluster": {"labels": {"a": "b"}}}`)
	check(t, err)
	r.dataproc.Get(clusters + "/c").Has(want{"labels.a": `"b"`, "config.diagnosticBucket": `"rest-only"`})
}

func TestGRPCRefusesWhatRESTCouldNotSay(t *testing.T) {
	client := pb.NewClusterControllerClient(start(t).conn)
	for _, at := range []*timestamppb.Timestamp{timestamppb.New(time.Date(20000, 1, 1, 0, 0, 0, 0, time.UTC)), {Nanos: -1}, {Nanos: 2e9}} {
		_, err := client.CreateCluster(t.Context(), &pb.CreateClusterRequest{ProjectId: "p", Region: "us-central1", Cluster: &pb.Cluster{
			ClusterName: "c", Config: &pb.ClusterConfig{LifecycleConfig: &pb.LifecycleConfig{Ttl: &pb.LifecycleConfig_AutoDeleteTime{AutoDeleteTime: at}}},
		}}, grpc.UseCompressor("gzip"))
		if status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), "Illegal timestamp") {
			t.Errorf("%v: got %v", at, err)
		}
	}
}

func TestAMessageThatDoesNotDecodeIsRefusedAndJournalled(t *testing.T) {
	r := start(t)
	for what, wire := range map[string]string{"cut short": "\x12\x7f\x01", "not UTF-8": "\x0a\x01\xff"} {
		request := &emptypb.Empty{}
		request.ProtoReflect().SetUnknown([]byte(wire))
		err := r.conn.Invoke(t.Context(), findRPC(createCluster).fullMethod, request, &emptypb.Empty{})
		if status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), "not a valid google.cloud.dataproc.v1.CreateClusterRequest") {
			t.Errorf("%s: got %v", what, err)
		}
	}
	r.control.Get("/_emulator/journal").Has(want{"exchanges[1].method": `"CreateCluster"`, "exchanges[1].status": "400"})
}

// Requests are counted and printed by recursion, which only their types keep shallow.
func TestNoRequestCanNestWithoutEnd(t *testing.T) {
	var walk func(typ *schema.Message, above []string)
	walk = func(typ *schema.Message, above []string) {
		if slices.Contains(above, typ.Name) || typ.Name == "google.protobuf.Any" {
			t.Fatalf("%v holds a %s", above, typ.Name)
		}
		for _, f := range typ.Fields {
			if f.Message() != nil {
				walk(f.Message(), append(above, typ.Name))
			}
		}
	}
	for _, rpc := range allRPCs() {
		walk(rpc.input, nil)
	}
}

func TestTheOlderFieldsNameTheProjectBesideAPartialName(t *testing.T) {
	r := start(t)
	r.gke.Do("POST", gkeClusters, `{"cluster": {"name": "c", "initialNodeCount": 1}}`)
	for _, name := range []string{"c", "projects/", "projects/q/regions/r/subnetworks/s"} {
		request := `{"projectId": "p", "zone": "us-central1-a", "clusterId": "c", "enabled": true, "name": "` + name + `"}`
		_, err := r.call(t.Context(), "ClusterManager/SetLegacyAbac", request)
		if journal := r.Journal(server.AllProjects); err != nil || journal[len(journal)-1].Project != "p" {
			t.Errorf("beside the name %q: %v, in the project %q", name, err, journal[len(journal)-1].Project)
		}
	}
}

func TestAPartialNameOverGRPCRunsInTheProjectOfItsIDs(t *testing.T) {
	r := start(t)
	_, err := r.call(t.Context(), createGKECluster, `{"projectId": "p", "parent": "locations/us-central1-a", "cluster": {"name": "c", "initialNodeCount": 1}}`)
	check(t, err)
	r.gke.Get(gkeClusters + "/c")
}
