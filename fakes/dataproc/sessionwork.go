package dataproc

import (
	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	lro "cloud.google.com/go/longrunning/autogen/longrunningpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/store/state"
)

// sessionExpires is the event that terminates a session. Nothing ever runs in one, so it is idle from the start.
const sessionExpires = "dataproc.session-expires"

type sessionAction = pb.SessionOperationMetadata_SessionOperationType

var sessionDescriptions = map[sessionAction]string{
	pb.SessionOperationMetadata_CREATE: "Create session", pb.SessionOperationMetadata_TERMINATE: "Terminate session",
	pb.SessionOperationMetadata_DELETE: "Delete session",
}

func enterSession(tx *state.Tx, s *pb.Session, next pb.Session_State, message string) {
	if s.GetState() != pb.Session_STATE_UNSPECIFIED {
		s.StateHistory = append(s.StateHistory, &pb.Session_SessionStateHistory{
			State: s.GetState(), StateMessage: s.GetStateMessage(), StateStartTime: s.GetStateTime(),
		})
	}
	s.State, s.StateMessage, s.StateTime = next, message, timestamppb.New(tx.Now)
}

func sessionEnded(s *pb.Session) bool {
	return s.GetState() == pb.Session_TERMINATED || s.GetState() == pb.Session_FAILED
}

func startSessionWork(tx *state.Tx, name string, s *pb.Session, action sessionAction) *lro.Operation {
	tx.Unschedule(sessionExpires, name)
	if action != pb.SessionOperationMetadata_CREATE && s.GetState() != pb.Session_TERMINATING && !sessionEnded(s) {
		enterSession(tx, s, pb.Session_TERMINATING, "")
	}
	sessions.Put(tx, name, s)
	operation := newOperation(tx, placeOf(name), &pb.SessionOperationMetadata{
		Session: name, SessionUuid: s.GetUuid(), CreateTime: timestamppb.New(tx.Now), Labels: s.GetLabels(),
		OperationType: action, Description: sessionDescriptions[action],
	})
	scheduleEnd(tx, operation, map[string]string{"work": sessionWork, "session": name, "uuid": s.GetUuid(), "action": action.String()})
	return operation
}

func endSessionWork(tx *state.Tx, e *state.Event) {
	name, action := e.Args["session"], sessionAction(pb.SessionOperationMetadata_SessionOperationType_value[e.Args["action"]])
	session, found := sessions.Get(tx, name)
	if !found || session.GetUuid() != e.Args["uuid"] {
		session = &pb.Session{Name: name, Uuid: e.Args["uuid"], State: pb.Session_TERMINATED}
	} else {
		settleSession(tx, session, action)
		sessions.Put(tx, name, session)
		if action == pb.SessionOperationMetadata_DELETE && tx.OperationFailure == nil {
			sessions.remove(tx, name)
		}
	}
	finish(tx, e.Name, tx.OperationFailure, session, func(m *pb.SessionOperationMetadata) { m.DoneTime = timestamppb.New(tx.Now) })
}

func settleSession(tx *state.Tx, s *pb.Session, action sessionAction) {
	creates := action == pb.SessionOperationMetadata_CREATE
	switch {
	case sessionEnded(s), creates && s.GetState() != pb.Session_CREATING: // other work overtook this
	case tx.OperationFailure != nil:
		enterSession(tx, s, pb.Session_FAILED, tx.OperationFailure.Message)
	case creates:
		enterSession(tx, s, pb.Session_ACTIVE, "")
		execution := s.GetEnvironmentConfig().GetExecutionConfig()
		tx.Schedule(state.Event{
			Kind: sessionExpires, Name: s.GetName(), Due: tx.Now.Add(min(execution.GetTtl().AsDuration(), execution.GetIdleTtl().AsDuration())),
		})
	default:
		enterSession(tx, s, pb.Session_TERMINATED, "")
		field.Ensure(&s.RuntimeInfo).ApproximateUsage = usageSince(tx, s.GetCreateTime())
	}
}

func expireSession(tx *state.Tx, e *state.Event) {
	if session, found := sessions.Get(tx, e.Name); found {
		startSessionWork(tx, e.Name, session, pb.SessionOperationMetadata_TERMINATE)
	}
}
