package hook

import (
	"strings"
	"testing"
)

func TestDryRun(t *testing.T) {
	for line, want := range map[string]bool{
		"git push": false, "git push -n": true, "/usr/bin/git -C x push origin a --dry-run": true, "git push -fnu": true,
		"git push --dry": true, "git push -n --no-dry-run": false, "git push --no-verify": false, "git push --delete": false,
		"git push -o -n": false, "git push -onotify": false, "git push -- -n": false, "sh -n push": false,
	} {
		if args, _ := argsOf("push", strings.Fields(line)); pushModeOf(args).DryRun != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func TestUnforced(t *testing.T) {
	for line, want := range map[string]bool{
		"": true, "-u origin a": true, "--follow-tags": true, "-ofast": true, "-o -f": true,
		"-uf": false, "--force": false, "--force-with-lease=a": false, "--mirror": false, "origin +a": false, "-- origin +a": false,
	} {
		if pushModeOf(strings.Fields(line)).Unforced != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func TestTemplateIn(t *testing.T) {
	for line, want := range map[string]string{
		"": "", "-t a": "a", "-ta=b": "a=b", "-vat a": "a", "--template=a": "a", "--templ a": "a", "-t a -t b": "b",
		"-mtext": "", "-Sott": "", "--trailer a": "", "-- -t a": "", "-t": "",
	} {
		if got := templateIn(strings.Fields(line)); got != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
