package hook

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// pushMode is what the command line of a `git push` says, and git does not tell its hooks.
type pushMode struct {
	DryRun   bool
	Unforced bool // it is known to ask for no forced update
	Process  int  // 0 if it was not found
}

// callingPush returns the mode of the `git push` that started this hook.
func callingPush() pushMode {
	pid, args := caller("push")
	if pid == 0 {
		return pushMode{}
	}
	mode := pushModeOf(args)
	mode.Process = pid
	return mode
}

// callingTemplate returns the file that the `git commit` which started this hook got as --template, if any.
func callingTemplate() string {
	_, args := caller("commit")
	return templateIn(args)
}

// caller returns the closest ancestor that is one of git's commands, and its arguments; or 0.
func caller(command string) (pid int, args []string) {
	const generations = 16 // enough for a hook manager and its shells
	pid = os.Getppid()
	for i := 0; i < generations && pid != 0; i++ {
		parent, line := process(pid)
		if args, found := argsOf(command, line); found {
			return pid, args
		}
		pid = parent
	}
	return 0, nil
}

func argsOf(command string, line []string) (args []string, found bool) {
	at := slices.Index(line, command)
	if at < 1 || (line[0] != "git" && !strings.HasSuffix(line[0], "/git")) {
		return nil, false
	}
	return line[at+1:], true
}

// process returns a process's parent and its command line, or nothing.
func process(pid int) (parent int, args []string) {
	if runtime.GOOS != "linux" {
		out, _ := exec.Command("/bin/ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", strconv.Itoa(pid)).Output()
		args = strings.Fields(string(out))
		if len(args) > 0 {
			parent, _ = strconv.Atoi(args[0])
			return parent, args[1:]
		}
		return 0, nil
	}
	dir := "/proc/" + strconv.Itoa(pid)
	_, status, _ := strings.Cut(string(read(dir+"/status")), "\nPPid:")
	number, _, _ := strings.Cut(status, "\n")
	parent, _ = strconv.Atoi(strings.TrimSpace(number))
	return parent, strings.Split(string(read(dir+"/cmdline")), "\x00")
}

// abbreviates reports whether an argument is a long option, or its start down to the shortest that git takes.
func abbreviates(arg, shortest, option string) bool {
	return strings.HasPrefix(arg, shortest) && strings.HasPrefix(option, arg)
}

func isShortOptions(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
}

// pushModeOf reads arguments as git push would.
func pushModeOf(args []string) pushMode {
	dry, forced := false, slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "+") })
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch arg := args[i]; {
		case slices.Contains([]string{"--push-option", "--repo", "--receive-pack", "--exec"}, arg):
			i++
		case abbreviates(arg, "--dr", "--dry-run"):
			dry = true
		case abbreviates(arg, "--no-dr", "--no-dry-run"):
			dry = false
		case strings.HasPrefix(arg, "--force"), abbreviates(arg, "--m", "--mirror"):
			forced = true
		case isShortOptions(arg):
			switches, value, takesValue := strings.Cut(arg, "o")
			dry, forced = dry || strings.Contains(switches, "n"), forced || strings.Contains(switches, "f")
			if takesValue && value == "" {
				i++
			}
		}
	}
	return pushMode{DryRun: dry, Unforced: !forced}
}

// templateIn reads arguments as git commit would.
func templateIn(args []string) (file string) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		option, value, attached := strings.Cut(args[i], "=")
		if at := strings.IndexAny(args[i], "tmFCcSu"); at > 0 && isShortOptions(args[i]) {
			// The first letter that takes a value ends a cluster such as -at.
			option, value = "-"+args[i][at:at+1], args[i][at+1:]
			attached = value != ""
		}
		if option != "-t" && !abbreviates(option, "--te", "--template") {
			continue
		}
		file = value
		if !attached && i+1 < len(args) {
			i++
			file = args[i]
		}
	}
	return file
}
