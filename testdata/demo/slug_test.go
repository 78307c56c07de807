package slug

import "testing"

func check(t *testing.T, title, want string) {
	t.Helper()
	if got := Make(title); got != want {
		t.Errorf("Make(%q) = %q, want %q", title, got, want)
	}
}

func TestWords(t *testing.T)       { check(t, "Mortise and Tenon", "mortise-and-tenon") }
func TestPunctuation(t *testing.T) { check(t, "Hello, world!", "hello-world") }
func TestEmpty(t *testing.T)       { check(t, "", "") }
