package result

import (
	"slices"
	"strings"
)

// Respell returns a stored list as today's readers would have written it, as far
// as a newer list of the same suite shows. Release 0.1 kept some addresses and
// timings in names, left out Playwright's projects, and listed pytest's repeated
// attempts and the parents of MSTest's rows. None of that is a removed case.
func Respell(old, now CaseList, format string) CaseList {
	gone, added := Differing(old, now)
	if len(gone) == 0 {
		return old
	}
	// Each new id can stand for one old one, so that a real removal still shows.
	heirs := map[string][]string{}
	for _, c := range added {
		if !lists(old, c.ID) {
			key := plainSpelling(c.ID, format)
			heirs[key] = append(heirs[key], c.ID)
		}
	}
	respelt := make(CaseList, 0, len(old))
	for i, c := range old {
		if lists(now, c.ID) {
			if format == "junit" && i > 0 && old[i-1].ID == c.ID && isPytestCase(c.ID) && lists(gone, c.ID) {
				continue
			}
		} else if key := plainSpelling(c.ID, format); len(heirs[key]) > 0 && !hasProject(c.ID, format) {
			c.ID, heirs[key] = heirs[key][0], heirs[key][1:]
		} else if format == "trx" && hasRows(old, c.ID) && hasRows(now, c.ID) {
			continue
		}
		respelt = append(respelt, c)
	}
	slices.SortFunc(respelt, compareListed)
	return respelt
}

func lists(list CaseList, id string) bool {
	rest := list.from(id)
	return len(rest) > 0 && rest[0].ID == id
}

func hasRows(list CaseList, id string) bool {
	rest := list.from(id + " (")
	return len(rest) > 0 && strings.HasPrefix(rest[0].ID, id+" (")
}

// plainSpelling is what an id's old and new spellings have in common.
func plainSpelling(id, format string) string {
	if hasProject(id, format) {
		group, name := SplitID(id)
		id = group[:strings.LastIndex(group, " [")] + separator + name
	}
	if format == "tap" {
		id, _ = cutBatsTime(id)
	}
	return strings.ReplaceAll(withoutAddresses(id), "0xc0…", "0x…")
}

// hasProject reports whether an id names one of Playwright's projects.
func hasProject(id, format string) bool {
	group, _ := SplitID(id)
	at := strings.LastIndex(group, " [")
	return format == "junit" && at >= 0 && isScriptFile(group[:at])
}

// isPytestCase recognises pytest's default names, which no two tests can share.
func isPytestCase(id string) bool {
	group, name := SplitID(id)
	inModule := strings.Contains("."+group, ".test_") || strings.Contains(group+".", "_test.")
	return inModule && strings.HasPrefix(name, "test") && !strings.ContainsAny(group, "/ ") && !isScriptFile(group)
}
