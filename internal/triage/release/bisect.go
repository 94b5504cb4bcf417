package release

import "slices"

// Answer is what a run of one release says about a symptom.
type Answer int

// The answers.
const (
	Unknown Answer = iota // the release could not be tried
	Present
	Absent
)

// maxUnknown is how many releases that cannot be tried end a search in one direction.
const maxUnknown = 4

// Span is the unbroken stretch of releases around one that has a symptom.
type Span struct {
	BrokeIn  string // "" if the oldest that could be tried has it
	FixedIn  string // "" if no later release is without it
	Oldest   string // the oldest that was seen to have it
	Newest   string
	InNewest Answer
	Untried  []string
}

// Bisect searches sorted releases outwards from one that has a symptom. It doubles its stride before
// it halves it, so that it finds the nearest fix of a bug that came back, in a logarithmic number of runs.
func Bisect(releases []string, from string, try func(release string) (Answer, error)) (Span, error) {
	s := &search{answers: map[string]Answer{from: Present}, try: try}
	place := slices.Index(releases, from)
	earlier := slices.Clone(releases[:place+1])
	slices.Reverse(earlier)

	span := Span{Newest: releases[len(releases)-1]}
	_, span.FixedIn = s.edge(releases[place:])
	span.InNewest = s.ask(span.Newest)
	var lastWithout string
	if span.Oldest, lastWithout = s.edge(earlier); lastWithout != "" {
		span.BrokeIn = span.Oldest
	}
	for _, release := range releases {
		if answer, asked := s.answers[release]; asked && answer == Unknown {
			span.Untried = append(span.Untried, release)
		}
	}
	return span, s.err
}

type search struct {
	answers map[string]Answer
	try     func(string) (Answer, error)
	err     error
}

func (s *search) ask(release string) Answer {
	if _, asked := s.answers[release]; !asked && s.err == nil {
		s.answers[release], s.err = s.try(release)
	}
	return s.answers[release]
}

// edge returns the last of a row of releases that has the symptom, as the first does, and the next, which has not.
func (s *search) edge(releases []string) (with, without string) {
	releases = slices.Clone(releases)
	low, high, stride := 0, len(releases), 1
	for unknown := 0; high-low > 1 && unknown < maxUnknown; {
		next := (low + high) / 2
		if high == len(releases) {
			next = min(low+stride, high-1)
		}
		switch s.ask(releases[next]) {
		case Present:
			low, stride = next, stride*2
		case Absent:
			high = next
		case Unknown:
			releases, high, stride, unknown = slices.Delete(releases, next, next+1), high-1, max(1, stride/2), unknown+1
		}
	}
	if high < len(releases) {
		without = releases[high]
	}
	return releases[low], without
}
