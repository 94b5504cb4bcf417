package schema

// AddedFields lists the fields that the Go protos lack, as their messages' names and their own.
func AddedFields() (fields [][2]string) {
	for _, row := range addedFields {
		fields = append(fields, [2]string{row.owner, row.name})
	}
	return fields
}

// AddedValues lists the enum values that the Go protos lack, as their enums' names and their own.
func AddedValues() (values [][2]string) {
	for _, row := range addedValues {
		values = append(values, [2]string{row.enum, row.name})
	}
	return values
}
