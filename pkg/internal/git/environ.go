package git

import (
	"slices"
	"strings"
)

// environment is a list of NAME=value, in which the last of a name counts.
type environment []string

func (env environment) get(name string) string {
	value, _ := env.lookup(name)
	return value
}

func (env environment) lookup(name string) (string, bool) {
	for _, pair := range slices.Backward(env) {
		if key, value, _ := strings.Cut(pair, "="); key == name {
			return value, true
		}
	}
	return "", false
}

func (env environment) with(pairs ...string) environment {
	return append(slices.Clip(env), pairs...)
}

func (env environment) without(names ...string) environment {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(names, name)
	})
}

// CleanEnv drops the variables that tie git to one repository, as a hook's
// environment does, so that a child can work in another.
func CleanEnv(environ []string) []string {
	return environment(environ).without(
		"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
		"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE", "GIT_NO_REPLACE_OBJECTS",
		"GIT_CONFIG", "GIT_CONFIG_PARAMETERS", "GIT_INTERNAL_SUPER_PREFIX")
}

// forChildren keeps the user's shell from changing what git answers.
func (env environment) forChildren() environment {
	return env.without("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
		"GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GIT_CONFIG", "GIT_FLUSH").
		with("GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE=", "GIT_OPTIONAL_LOCKS=0")
}
