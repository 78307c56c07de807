package runner

import (
	"cmp"
	"os"
	"runtime"
	"strings"
)

// Profile names the kind of machine, since timings compare only within one:
// TENON_PROFILE, else the operating system, architecture and CPU model.
func Profile() string {
	if name := os.Getenv("TENON_PROFILE"); name != "" {
		return name
	}
	return profileName(runtime.GOOS, runtime.GOARCH, cpuModel())
}

// profileName makes a slug, because a profile also names a baseline file.
func profileName(parts ...string) string {
	name := strings.NewReplacer("(r)", "", "(tm)", "").Replace(strings.ToLower(strings.Join(parts, " ")))
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.'
	}), "-")
}

// modelIn finds the first processor's model in the text of /proc/cpuinfo. On
// ARM it has only numbers.
func modelIn(cpuinfo string) string {
	fields := map[string]string{}
	first, _, _ := strings.Cut(cpuinfo, "\n\n")
	for line := range strings.Lines(first) {
		key, value, _ := strings.Cut(line, ":")
		fields[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return cmp.Or(fields["model name"], fields["cpu"], strings.TrimSpace(fields["CPU implementer"]+" "+fields["CPU part"]))
}
