package shell

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// runsScript follows what a package manager starts in place of a script of the project.
func runsScript(r *reader, c *call, p *parsed) {
	at := slices.IndexFunc(p.rest, func(a arg) bool { return a.is("env") })
	dashes := slices.IndexFunc(p.rest, func(a arg) bool { return a.is("--") })
	isArgument := dashes >= 0 && dashes < at && p.dashes > 1
	switch {
	case at >= 0 && !isArgument:
		// The script "env" is built in. The manager drops some options on the way, so what it starts is not certain.
		c.risks = append(c.risks, "env")
		r.start(c, slices.DeleteFunc(slices.Clone(p.rest[at:]), func(a arg) bool { return a.is("--") }))
	case len(p.files) < 2 || !p.files[0].is("run", "run-script"):
	case p.files[1].kind != literal:
		r.hidden(c)
	case among("yarn bun", p.name) && isProgram(p.files[1].text) && !hasScript(c.dir(), p.files[1].text):
		r.start(c, p.rest[slices.Index(p.rest, p.files[1]):])
	}
}

// isProgram reports whether a name stands for a program of the system.
func isProgram(name string) bool {
	path, err := exec.LookPath(name)
	return err == nil && !filepath.IsLocal(path)
}

// hasScript reports whether the package.json nearest to a directory defines a script.
func hasScript(dir, name string) bool {
	text, err := os.ReadFile(join(dir, "package.json"))
	if parent := filepath.Dir(dir); err != nil && parent != dir && dir != "" {
		return hasScript(parent, name)
	}
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
	}
	return json.Unmarshal(text, &manifest) == nil && manifest.Scripts[name] != ""
}
