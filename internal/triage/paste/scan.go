package paste

// scanner walks one text: the paste, or a string inside it.
type scanner struct {
	*collection
	*window
	depth int

	// Lines that were looked at in vain are not looked at again, which keeps the time linear.
	noYAMLUntil, noFieldsUntil, noShellUntil int

	block           *configurationBlock
	inConfiguration bool // the first line is
	inProgram       bool // Pulumi's gcp provider has been imported
}

// A finder returns how many lines it used, starting with the first; 0 if the line is not its own.
type finder func(s *scanner, first line) (used int)

func (c *collection) scan(text *window, depth int) {
	s := &scanner{collection: c, window: text, depth: depth}
	finders := []finder{
		(*scanner).shellCommand, (*scanner).httpRequest, (*scanner).httpResponse, (*scanner).gcloudRequest, (*scanner).gcloudResponse,
		(*scanner).pulumiError, (*scanner).quotedError, (*scanner).yamlBlock, (*scanner).literals,
	}
	for c.failure == nil {
		first, more := s.at(0)
		if !more {
			break
		}
		used := 0
		s.observeConfiguration(first)
		if s.observe(first); !first.isBlank() {
			c.hasText = true
			for i := 0; used == 0 && i < len(finders); i++ {
				used = finders[i](s, first)
			}
		}
		s.drop(max(used, 1))
	}
	if c.failure == nil {
		c.failure = s.err
	}
}
