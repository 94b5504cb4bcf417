package state

import "google.golang.org/protobuf/proto"

// Message returns a copy of the object; nil if its table holds no messages. It costs far less than Print.
func (o Object) Message() proto.Message {
	if o.row.kind.typ == nil {
		return nil
	}
	message := o.row.kind.typ().New()
	_ = proto.Unmarshal(o.row.data, message) // only what decodes is stored
	return message
}
