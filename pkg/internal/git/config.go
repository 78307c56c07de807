package git

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Config returns the value of a git configuration key, or "" if it is unset.
// The configuration is that of the moment when the repository was opened.
func (r *Repo) Config(key string) string { return r.config.last(key).value }

// ConfigBool reports whether a key is set to what git reads as true.
func (r *Repo) ConfigBool(key string) bool { return r.config.last(key).isTrue() }

// ConfigAll returns every value of a key, in order.
func (r *Repo) ConfigAll(key string) []string {
	key = canonicalKey(key)
	var values []string
	for _, entry := range r.config {
		if entry.key == key {
			values = append(values, entry.value)
		}
	}
	return values
}

// HasRemote reports whether a remote of that name is configured.
func (r *Repo) HasRemote(name string) bool { return r.Config("remote."+name+".url") != "" }

// loadConfig reads plain files itself, and asks git about anything more:
// includes, settings from the environment, or a system file in an unknown place.
func (r *Repo) loadConfig() (settings, error) {
	if all, ok := r.plainConfig(); ok {
		return all, nil
	}
	cmd := r.Git("config", "--list", "-z")
	cmd.asIs = true
	out, err := cmd.Output()
	return parseConfigList(string(out)), err
}

func parseConfigList(out string) (all settings) {
	for record := range strings.SplitSeq(out, "\x00") {
		if key, value, found := strings.Cut(record, "\n"); key != "" {
			all = append(all, setting{key, value, !found})
		}
	}
	return all
}

func (r *Repo) plainConfig() (all settings, ok bool) {
	if r.env.get("GIT_CONFIG_PARAMETERS") != "" || r.env.get("GIT_CONFIG_COUNT") != "" {
		return nil, false
	}
	files, ok := r.env.userConfigFiles()
	if !ok {
		return nil, false
	}
	for _, file := range files {
		more, ok := readConfigFile(absolute(r.workDir(), file))
		if !ok {
			return nil, false
		}
		all = append(all, more...)
	}
	local, ok := r.localConfig()
	all = append(all, local...)
	return all, ok && !slices.ContainsFunc(all, func(s setting) bool { return strings.HasPrefix(s.key, "include") })
}

// userConfigFiles lists the system and global files, if it is sure of them.
func (env environment) userConfigFiles() (files []string, ok bool) {
	switch system, named := env.lookup("GIT_CONFIG_SYSTEM"); {
	case setting{value: env.get("GIT_CONFIG_NOSYSTEM")}.isTrue():
	case named:
		files = append(files, system)
	case isDistributionGit():
		files = append(files, "/etc/gitconfig")
	default:
		return nil, false
	}
	if global, named := env.lookup("GIT_CONFIG_GLOBAL"); named {
		return append(files, global), true
	}
	home := env.get("HOME")
	xdg := cmp.Or(env.get("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return append(files, filepath.Join(xdg, "git/config"), filepath.Join(home, ".gitconfig")), home != ""
}

// isDistributionGit reports whether git was built for /usr. Any other keeps its
// system file under its own prefix.
func isDistributionGit() bool {
	path, _ := exec.LookPath("git")
	return runtime.GOOS == "linux" &&
		slices.Contains([]string{"/usr/bin", "/bin", "/usr/lib/git-core", "/usr/libexec/git-core"}, filepath.Dir(path))
}

// localConfig reads the repository's file, and then the worktree's.
func (l Location) localConfig() (settings, bool) {
	all, ok := readConfigFile(filepath.Join(l.CommonDir, "config"))
	if !all.last("extensions.worktreeConfig").isTrue() {
		return all, ok
	}
	more, also := readConfigFile(filepath.Join(l.GitDir, "config.worktree"))
	return append(all, more...), ok && also
}
