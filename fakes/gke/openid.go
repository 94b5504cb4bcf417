package gke

import (
	"context"
	"encoding/base64"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/store/state"
)

// GetJSONWebKeys gives a key of the right shape that has signed nothing.
func (service) GetJSONWebKeys(ctx context.Context, req *pb.GetJSONWebKeysRequest) (*pb.GetJSONWebKeysResponse, error) {
	tx := state.From(ctx)
	cluster, err := readCluster(tx, namedAddress(tx, req.GetParent()))
	if err != nil {
		return nil, err
	}
	source := mint.Source(cluster.GetId())
	modulus := []byte("\xc0" + source.Letters("modulus", 254) + "\x01") // 2,048 bits, and odd
	return &pb.GetJSONWebKeysResponse{Keys: []*pb.Jwk{{
		Kty: "RSA", Alg: "RS256", Use: "sig", Kid: source.Letters("key", 43), N: base64.RawURLEncoding.EncodeToString(modulus), E: "AQAB",
	}}}, nil
}

func openIDConfig(tx *state.Tx, name string, _ proto.Message) (proto.Message, error) {
	a := namedAddress(tx, name)
	_, err := readCluster(tx, a)
	issuer := rules.Issuer(a.project, a.location, a.cluster)
	return &pb.GetOpenIDConfigResponse{
		Issuer: issuer, JwksUri: issuer + "/jwks", ResponseTypesSupported: []string{"id_token"}, SubjectTypesSupported: []string{"public"},
		IdTokenSigningAlgValuesSupported: []string{"RS256"}, ClaimsSupported: []string{"iss", "sub", "kubernetes.io"},
		GrantTypes: []string{"urn:kubernetes:grant_type:programmatic_authorization"},
	}, err
}
