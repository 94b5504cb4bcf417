// Package apierror is a refusal as data: Google's code and wording, and the
// rule and field that caused it. gRPC and REST each render it their own way.
package apierror

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	spb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
)

// Error is a refusal. Its methods return changed copies.
type Error struct {
	Code    codes.Code
	Message string
	Details []proto.Message

	Reason     string // errors[].reason, where it is not the code's usual one
	HTTPStatus int    // where it is not the code's usual one

	Rule   string   // the id of the rule that refused
	Field  string   // the field at fault, as a JSON path in the resource
	Causes []*Error // the single faults, where one message reports several
}

// maxMessage keeps a refusal that quotes a huge value readable, and within what gRPC clients take as a trailer.
const maxMessage = 32 << 10

// Newf returns a refusal with any code.
func Newf(code codes.Code, format string, args ...any) *Error {
	message := fmt.Sprintf(format, args...)
	if len(message) > maxMessage { // the cause may stand before the value or after it
		message = strings.ToValidUTF8(message[:maxMessage/2]+"…"+message[len(message)-maxMessage/2:], "")
	}
	return &Error{Code: code, Message: message}
}

// Invalidf returns a 400 INVALID_ARGUMENT.
func Invalidf(format string, args ...any) *Error { return Newf(codes.InvalidArgument, format, args...) }

// Preconditionf returns a 400 FAILED_PRECONDITION.
func Preconditionf(format string, args ...any) *Error {
	return Newf(codes.FailedPrecondition, format, args...)
}

// NotFoundf returns a 404.
func NotFoundf(format string, args ...any) *Error { return Newf(codes.NotFound, format, args...) }

// Existsf returns a 409 ALREADY_EXISTS.
func Existsf(format string, args ...any) *Error { return Newf(codes.AlreadyExists, format, args...) }

// Unimplemented returns the 501 for something that is not built, naming it.
func Unimplemented(what string) *Error {
	return Newf(codes.Unimplemented, "The emulator does not implement %s.", what)
}

// Bug returns the 500 for a panic.
func Bug(cause any) *Error { return Newf(codes.Internal, "The emulator has a bug: %v", cause) }

// From returns any non-nil error as a refusal.
func From(err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	if s, ok := status.FromError(err); ok {
		return &Error{Code: s.Code(), Message: s.Message()}
	}
	return &Error{Code: codes.Internal, Message: err.Error()}
}

func (e *Error) Error() string { return e.Message }

// At names the field at fault.
func (e *Error) At(field string) *Error {
	changed := *e
	changed.Field = field
	return &changed
}

// By names the rule behind the refusal.
func (e *Error) By(rule string) *Error {
	changed := *e
	changed.Rule = rule
	return &changed
}

// WithReason sets errors[].reason.
func (e *Error) WithReason(reason string) *Error {
	changed := *e
	changed.Reason = reason
	return &changed
}

// WithDetail adds one google.rpc detail message.
func (e *Error) WithDetail(detail proto.Message) *Error {
	changed := *e
	changed.Details = append(slices.Clip(e.Details), detail)
	return &changed
}

// Proto returns the refusal as a failed operation holds it.
func (e *Error) Proto() *spb.Status {
	s := &spb.Status{Code: int32(e.Code), Message: strings.ToValidUTF8(e.Message, "?")}
	for _, detail := range e.Details {
		if packed, err := anypb.New(detail); err == nil {
			s.Details = append(s.Details, packed)
		}
	}
	return s
}

// GRPCStatus makes grpc-go send the refusal as it is.
func (e *Error) GRPCStatus() *status.Status { return status.FromProto(e.Proto()) }

// Status returns the HTTP status.
func (e *Error) Status() int {
	if e.HTTPStatus != 0 {
		return e.HTTPStatus
	}
	return runtime.HTTPStatusFromCode(e.Code)
}
