package result

import (
	"path"
	"strconv"
	"strings"
	"time"
)

const chunkSize = 1024

// heldCase is a Case while its report is read, in half the room.
type heldCase struct {
	Name     string
	place    *place // shared with its neighbours
	Duration time.Duration
	Status   Status
	Unbuilt  bool
	doubts
}

type place struct{ group, file string }

// caseSet collects a report's cases. It holds them in chunks, so that reaching
// the limit never needs room for two copies.
type caseSet struct {
	roots    []string
	dir      string
	onCase   func(Case)
	chunks   [][]heldCase
	names    nameStore
	count    int
	failures int            // how many times a case was finished as failed
	outputs  map[int]string // of failed cases, by index
	kept     int            // bytes of those
	err      error          // set at the limit; parsers stop on it
	overflow heldCase       // stands for every case past the limit

	lastPlace             *place
	lastGroup, lastStable string
	lastFile, lastPath    string
}

// start adds a case whose end is not known yet, and returns its index.
func (s *caseSet) start(group, name, file string) int {
	if s.count == MaxCases {
		s.err, s.overflow.place = errTooManyCases(), new(place)
		return MaxCases
	}
	name = stableName(name, s.roots)
	if name == "" {
		name = unnamedCase
	}
	if s.count%chunkSize == 0 {
		s.chunks = append(s.chunks, make([]heldCase, 0, chunkSize))
	}
	last := &s.chunks[len(s.chunks)-1]
	*last = append(*last, heldCase{place: s.place(s.group(group), s.file(file)), Name: s.names.hold(s.count, name)})
	s.count++
	return s.count - 1
}

func (s *caseSet) place(group, file string) *place {
	if s.lastPlace == nil || *s.lastPlace != (place{group, file}) {
		s.lastPlace = &place{group, file}
	}
	return s.lastPlace
}

func (s *caseSet) whole(index int) Case {
	c := s.at(index)
	return Case{
		Group: c.place.group, Name: c.Name, Output: s.outputs[index], File: c.place.file,
		Duration: c.Duration, Status: c.Status, Unbuilt: c.Unbuilt, doubts: c.doubts,
	}
}

func (s *caseSet) all() []Case {
	cases := make([]Case, s.count)
	for i := range cases {
		cases[i] = s.whole(i)
	}
	return cases
}

// group makes a group's name stable. Neighbours share one string.
func (s *caseSet) group(name string) string {
	if name != s.lastGroup {
		s.lastGroup, s.lastStable = name, stableName(name, s.roots)
	}
	return s.lastStable
}

// file turns a report's name for a source file into a path from the root, or
// "" if it lies outside. Neighbours share one string.
func (s *caseSet) file(name string) string {
	if name == s.lastFile {
		return s.lastPath
	}
	s.lastFile, s.lastPath = name, ""
	name = strings.TrimPrefix(slashed(name), "file://")
	if name != "" && !isAbsolute(name) {
		s.lastPath = path.Join(s.dir, name)
	}
	for _, root := range s.roots {
		if rest, found := strings.CutPrefix(name, root+"/"); found {
			s.lastPath = rest
		}
	}
	return s.lastPath
}

// parseDuration reads a count of units, and gives zero for anything else.
func parseDuration(text []byte, unit time.Duration) time.Duration {
	if len(text) == 0 {
		return 0
	}
	count, _ := strconv.ParseFloat(string(text), 64) // a duration is only advice
	return durationOf(count, unit)
}

func durationOf(count float64, unit time.Duration) time.Duration {
	const longest = 1e9
	if count > 0 && count < longest {
		return time.Duration(count * float64(unit))
	}
	return 0
}

func (s *caseSet) at(index int) *heldCase {
	if index == MaxCases {
		return &s.overflow
	}
	return &s.chunks[index/chunkSize][index%chunkSize]
}

// finish records how a case ended. output may be nil.
func (s *caseSet) finish(index int, status Status, output *excerpt) {
	c := s.at(index)
	c.Status = status
	if status == Failed {
		s.failures++
		s.explain(index, output)
	} else {
		delete(s.outputs, index)
	}
	if s.onCase != nil {
		s.onCase(s.whole(index))
	}
}

// explain gives a failed case its output, while there is room.
func (s *caseSet) explain(index int, output *excerpt) {
	if output != nil && s.at(index).Status == Failed && s.outputs[index] == "" && s.kept < maxOutputs {
		if text := output.String(); text != "" {
			s.outputs[index] = text
			s.kept += len(text)
		}
	}
}

// add adds a case that a report gives whole, and returns its index. output may be nil.
func (s *caseSet) add(c Case, output *excerpt) int {
	index := s.start(c.Group, c.Name, c.File)
	added := s.at(index)
	added.Duration, added.Unbuilt = c.Duration, c.Unbuilt
	s.finish(index, c.Status, output)
	return index
}

// put is add for a case whose failure some texts explain.
func (s *caseSet) put(c Case, texts ...string) {
	if c.Status != Failed {
		texts = nil
	}
	s.add(c, excerptOf(texts...))
}
