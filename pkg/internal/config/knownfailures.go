package config

import (
	"strings"
	"time"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// KnownFailure excuses one failing case for a while.
type KnownFailure struct {
	Suite   string
	Case    string // as in the case list
	Reason  string
	Expires time.Time // the start of its last day, in UTC
	Line    int
}

// Expired reports whether the failure's last day, in UTC, is over.
func (k KnownFailure) Expired(now time.Time) bool {
	return !now.Before(startOfDay(k.Expires.UTC()).AddDate(0, 0, 1))
}

// ParseKnownFailures reads known-failures.toml.
func ParseKnownFailures(data []byte) ([]KnownFailure, error) {
	doc, top := readTOML(KnownFailuresPath, data, "failure")
	var failures []KnownFailure
	for _, t := range top.get("failure").tables("suite", "case", "reason", "expires") {
		failures = append(failures, KnownFailure{
			Suite:   t.get("suite").word(),
			Case:    t.get("case").required().text(""),
			Reason:  t.get("reason").word(),
			Expires: t.get("expires").required().day(),
			Line:    t.at.line,
		})
	}
	if err := doc.err(); err != nil {
		return nil, err
	}
	return failures, nil
}

// day reads a TOML date or datetime, or a quoted date with only one reading.
func (v value) day() time.Time {
	var readings []time.Time
	switch raw := v.raw.(type) {
	case time.Time:
		// The library gives times with no offset this machine's, under such a name.
		if !strings.HasSuffix(raw.Location().String(), "-local") {
			raw = raw.UTC()
		}
		if raw.Year() > 0 { // a bare time of day has none
			readings = append(readings, startOfDay(raw))
		}
	case string:
		readings = readDate(raw)
	}
	switch len(readings) {
	case 0:
		v.fail(msg.Errorf("%s must be a date: write year-month-day, as in expires = 2027-01-20", v.key))
		return time.Time{}
	case 2:
		v.fail(msg.Errorf("%s is %s, which can mean two days: write expires = %s or expires = %s",
			v.key, quote(v.text("")), readings[0].Format(time.DateOnly), readings[1].Format(time.DateOnly)))
	}
	return readings[0]
}

// readDate returns the days that text can mean: none, one or two.
func readDate(text string) []time.Time {
	text = strings.TrimSpace(text)
	for _, layout := range [...]string{time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04"} {
		if t, err := time.Parse(layout, text); err == nil {
			return []time.Time{startOfDay(t.UTC())}
		}
	}
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" -/.,年月日", r) }), " ")
	var days []time.Time
	for _, layout := range [...]string{"2006 1 2", "20060102", "2 1 2006", "1 2 2006", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"} {
		if t, err := time.Parse(layout, text); err == nil && (days == nil || !days[0].Equal(t)) {
			days = append(days, t)
		}
	}
	return days
}

// startOfDay returns midnight UTC on the date that t shows.
func startOfDay(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}
