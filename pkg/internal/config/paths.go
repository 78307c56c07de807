// Package config owns the files that people keep under .tenon: where they
// live, what they may hold, and the digests by which a ledger refers to them.
//
// It reads bytes and never the disk, so that a file means the same in a
// working tree and in a commit.
package config

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Where things are, from the root of a repository.
const (
	Dir               = ".tenon"
	CatalogPath       = Dir + "/catalog.toml"
	PolicyPath        = Dir + "/policy.toml"
	KnownFailuresPath = Dir + "/known-failures.toml"
	SignersPath       = Dir + "/allowed_signers"
	WarrantPath       = Dir + "/warrant.json"
	ChangesDir        = Dir + "/changes"
	PlanName          = "plan.toml" // in each Change's directory

	casesDir     = Dir + "/cases"
	baselinesDir = Dir + "/baselines"
)

// MaxSize is the most bytes that a configuration file may hold.
const MaxSize = 4 << 20

// CasesPath returns the path of a suite's case list.
func CasesPath(suite string) string { return casesDir + "/" + suite + ".txt" }

// PlanPath returns the path of a Change's plan.
func PlanPath(change string) string { return ChangesDir + "/" + change + "/" + PlanName }

// BaselinePath returns the path of a suite's benchmark baseline for a machine
// profile, which may be any text.
func BaselinePath(suite, profile string) string {
	const longest, kept = 200, 180 // a file name holds 255 bytes
	var b strings.Builder
	for i, c := range []byte(profile) {
		if isAlphanumeric(c) || c == '-' || c == '_' || (c == '.' && i > 0) {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	name := b.String()
	if len(name) > longest {
		sum := sha256.Sum256([]byte(profile))
		name = fmt.Sprintf("%s-%x", name[:kept], sum[:8])
	}
	return baselinesDir + "/" + suite + "/" + name + ".json"
}

// IsProtected reports whether changing the file at path needs an approval,
// whatever the policy says.
func IsProtected(path string) bool {
	switch path {
	case CatalogPath, PolicyPath, KnownFailuresPath, SignersPath, WarrantPath:
		return true
	}
	return IsBaseline(path)
}

// IsBaseline reports whether path is that of a benchmark baseline.
func IsBaseline(path string) bool { return hasShape(path, baselinesDir+"/", 1, ".json") }

// IsCaseList reports whether path is that of a suite's case list.
func IsCaseList(path string) bool { return hasShape(path, casesDir+"/", 0, ".txt") }

// IsOwn reports whether path is one of git tenon's own files, which are no part
// of a candidate. Any other file under .tenon is ordinary code.
func IsOwn(path string) bool {
	return IsProtected(path) || IsCaseList(path) || strings.HasPrefix(path, ChangesDir+"/")
}

// IsEvidence reports whether path is one of the files that git tenon writes as
// it records: the ledger and the case lists.
func IsEvidence(path string) bool { return IsOwn(path) && !IsProtected(path) }

// hasShape reports whether path is a file with the suffix, so many directories
// beneath prefix.
func hasShape(path, prefix string, directories int, suffix string) bool {
	rest, ok := strings.CutPrefix(path, prefix)
	return ok && strings.Count(rest, "/") == directories && strings.HasSuffix(rest, suffix)
}

func isAlphanumeric(c byte) bool {
	return ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') || ('0' <= c && c <= '9')
}
