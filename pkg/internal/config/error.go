package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/git-tenon/git-tenon/pkg/internal/msg"
)

// ErrNewer matches the error for a file written for a newer git tenon.
var ErrNewer = errors.New("newer version")

// Error is a fault in a configuration file. Every Parse function returns one.
type Error struct {
	Path string
	Line int   // 0 when the fault is in no one line
	Err  error // the cause, with its hints

	newer bool
}

// Error returns the fault with its place, as a compiler would.
func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", msg.Clean(e.Path), e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", msg.Clean(e.Path), e.Line, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Is makes errors.Is recognise ErrNewer.
func (e *Error) Is(target error) bool { return e.newer && target == ErrNewer }

// excerpt makes text from a file short and safe enough for a message.
func excerpt(text string) string {
	const most = 160
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "..."
	}
	return msg.Clean(text)
}

// quote is excerpt in quotation marks.
func quote(text string) string { return `"` + excerpt(text) + `"` }
