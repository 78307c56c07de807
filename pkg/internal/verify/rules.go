package verify

import (
	"errors"
	"slices"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/config"
	"github.com/git-tenon/git-tenon/pkg/internal/finding"
	"github.com/git-tenon/git-tenon/pkg/internal/git"
	"github.com/git-tenon/git-tenon/pkg/internal/msg"
	"github.com/git-tenon/git-tenon/pkg/internal/signer"
)

// rules are what head is held to. A pull request never sets its own bar, so
// trust comes from the tip of the base.
type rules struct {
	tipTree   git.ID
	trustTree git.ID // the tip's, or head's when it adopts tenon
	adopting  bool
	trust     config.Trust
	specs     config.Globs // of the tip's levels and of those applied
	signers   *signer.List
	known     []config.KnownFailure
}

func (j *judge) readRules() {
	if j.Tip != "" {
		tip, err := j.Repo.Commit(j.Tip)
		j.failed(err)
		j.tipTree = tip.Tree
	}
	j.trustTree = j.tipTree
	if j.adopting = j.Genesis || j.Tip != "" && !j.lookup(j.tipTree, config.Dir).IsTree(); j.adopting || j.Tip == "" {
		j.trustTree = j.Tree
	}
	j.readCatalog()
	j.readPolicy()
	j.known = readConfig(j, j.Tree, config.KnownFailuresPath, config.ParseKnownFailures)
	if j.signers = readConfig(j, j.trustTree, config.SignersPath, signer.ParseList); j.signers == nil {
		j.signers, _ = signer.ParseList(nil)
	}
	if j.adopting && j.Catalog != nil {
		j.report(finding.Finding{
			Code: finding.TrustBootstrap, Path: config.CatalogPath,
			Message: msg.T("the base has no .tenon yet, so these rules are the branch's own and need no approval"),
			Fix:     msg.T("read the files in .tenon before merging: they govern every later change"),
		})
	}
}

func (j *judge) readCatalog() {
	if !j.lookup(j.Tree, config.CatalogPath).Exists() {
		j.report(finding.Finding{
			Code: finding.TestCatalogMissing, Path: config.CatalogPath,
			Message: msg.T("there is no catalog, so no suite is defined"), Fix: "git tenon init",
		})
		return
	}
	j.Catalog = readConfig(j, j.Tree, config.CatalogPath, config.ParseCatalog)
	j.head.catalog = j.Catalog
}

func (j *judge) readPolicy() {
	edited := j.head.touches(config.PolicyPath)
	trusted, err := parseIn(j, j.trustTree, config.PolicyPath, config.ParsePolicy)
	j.Policy = trusted
	if edited {
		j.Policy = readConfig(j, j.Tree, config.PolicyPath, config.ParsePolicy)
	} else if err != nil {
		j.reportInvalid(j.trustTree, config.PolicyPath, err)
	}
	if j.Policy == nil {
		j.Policy, _ = config.ParsePolicy(nil)
	}
	if err != nil {
		// Only a pull request can mend a broken base, but it may relax nothing for itself.
		trusted = j.Policy
	}
	if j.trust = trusted.Trust; err != nil {
		j.trust.SelfApproval, j.trust.Exempt = false, nil
	}
	for _, policy := range []*config.Policy{trusted, j.Policy} {
		for _, level := range policy.Levels {
			j.specs = append(j.specs, level.Specs...)
		}
	}
}

// parseIn parses a configuration file of a tree; parse gets nil for an absent one.
func parseIn[T any](j *judge, tree git.ID, path string, parse func([]byte) (T, error)) (T, error) {
	var none T
	var data []byte
	if file := j.lookup(tree, path); file.IsRegular() {
		var err error
		if data, err = j.Repo.Blob(file.ID, config.MaxSize); errors.Is(err, git.ErrTooLarge) {
			return none, msg.Errorf("%s is larger than the limit of 4 MiB", path)
		}
		j.failed(err)
	} else if file.Exists() {
		return none, msg.Errorf("%s is not a regular file", path)
	}
	value, err := parse(data)
	if errors.Is(err, config.ErrNewer) {
		j.failed(err)
	}
	if err != nil {
		return none, err
	}
	return value, nil
}

// readConfig is parseIn, with a fault turned into a finding and a zero value.
func readConfig[T any](j *judge, tree git.ID, path string, parse func([]byte) (T, error)) T {
	value, err := parseIn(j, tree, path, parse)
	if err != nil {
		j.reportInvalid(tree, path, err)
	}
	return value
}

func (j *judge) reportInvalid(tree git.ID, path string, err error) {
	f := finding.Finding{Code: finding.ConfigInvalid, Path: path, Message: err.Error(), Fix: strings.Join(msg.Hints(err), "; ")}
	if invalid := new(config.Error); errors.As(err, &invalid) {
		f.Line = invalid.Line
	}
	switch {
	case j.lookup(tree, path) != j.lookup(j.Tree, path):
		f.Fix = msg.T("the fault is in the base's copy of this file: mend it there")
	case f.Fix == "":
		f.Fix = msg.T("correct the file; `man git-tenon-config` lists every key")
	}
	j.report(f)
}

func (j *judge) isProtected(path string) bool {
	return config.IsProtected(path) || j.trust.Protect.Match(path)
}

// isExempt reports whether a path stales no suite.
func (j *judge) isExempt(path string) bool {
	return j.trust.Exempt.Match(path) && !strings.HasPrefix(path, config.Dir+"/") &&
		!j.isProtected(path) && !j.Catalog.IsTest(path) && !j.specs.Match(path)
}

// isInput reports whether a change to a path stales a suite. What no required
// suite claims is an input of all, so that nothing escapes by being forgotten.
func (j *judge) isInput(suite *config.Suite, path string) bool {
	if config.IsOwn(path) || j.isExempt(path) {
		return false
	}
	return suite.Inputs.Match(path) || suite.Tests.Match(path) ||
		!slices.ContainsFunc(j.claimants, func(other *config.Suite) bool { return other.Inputs.Match(path) })
}

// IsInput reports whether a change to a path stales a suite.
func (r *Result) IsInput(suite *config.Suite, path string) bool { return r.j.isInput(suite, path) }

// RequiresSignatures reports whether the base demands that entries be signed.
func (r *Result) RequiresSignatures() bool { return r.j.trust.RequireSigned }

// VoidSigners says which lines of the base's allowed_signers count for nothing.
func (r *Result) VoidSigners() []error { return r.j.signers.Problems() }
