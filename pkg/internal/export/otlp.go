package export

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"time"
)

// OTLP's JSON has enums as numbers, and 64-bit numbers as strings.
const (
	kindInternal = 1
	statusError  = 2
)

type traces struct {
	ResourceSpans [1]struct {
		Resource struct {
			Attributes attributes `json:"attributes"`
		} `json:"resource"`
		ScopeSpans [1]struct {
			Scope struct {
				Name    string `json:"name"`
				Version string `json:"version"`
			} `json:"scope"`
			Spans []*span `json:"spans"`
		} `json:"scopeSpans"`
	} `json:"resourceSpans"`
}

type span struct {
	TraceID    string     `json:"traceId"`
	SpanID     string     `json:"spanId"`
	ParentID   string     `json:"parentSpanId,omitempty"`
	Name       text       `json:"name"`
	Kind       int        `json:"kind"`
	Start      instant    `json:"startTimeUnixNano"`
	End        instant    `json:"endTimeUnixNano"`
	Attributes attributes `json:"attributes"`
	Events     []event    `json:"events,omitempty"`
	Status     struct {
		Code int `json:"code,omitempty"`
	} `json:"status"`

	parent *span
}

type event struct {
	Time       instant    `json:"timeUnixNano"`
	Name       string     `json:"name"`
	Attributes attributes `json:"attributes"`
}

// instant is a time in nanoseconds since 1970.
type instant int64

func instantOf(t time.Time) instant { return instant(later(t, time.Unix(0, 0)).UnixNano()) }

// MarshalText makes a JSON string of the number.
func (i instant) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(i), 10), nil }

type attributes []attribute

type attribute struct {
	Key   string `json:"key"`
	Value struct {
		String text   `json:"stringValue,omitempty"`
		Int    string `json:"intValue,omitempty"`
	} `json:"value"`
}

// text adds a string, unless it is not known.
func (as attributes) text(key, value string) attributes {
	if value == "" {
		return as
	}
	a := attribute{Key: key}
	a.Value.String = text(value)
	return append(as, a)
}

func (as attributes) number(key string, value int) attributes {
	a := attribute{Key: key}
	a.Value.Int = strconv.Itoa(value)
	return append(as, a)
}

// hexID derives an id of size bytes from what identifies a trace or a span.
func hexID(size int, parts ...string) string {
	sum := sha256.Sum256(key(parts...))
	return hex.EncodeToString(sum[:size])
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
