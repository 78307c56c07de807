package shell

// role is what a command does with its operands.
type role int

const (
	ignores role = iota // They are text.
	looks               // It reads no more than names and sizes.
	reads
	writes
	creates  // It makes an entry, and leaves the inside of a directory alone.
	formats  // It rewrites the sources among them.
	copies   // It reads them, and writes the last.
	moves    // It writes them all.
	builds   // It runs the project's code, and may do anything with them.
	inspects // They are git's revisions and paths.
)

// row says what is known of some commands. Each list of options is separated
// by blanks, and a long option may be abbreviated on the command line.
type row struct {
	names    string // separated by commas
	operands role
	here     bool   // With no operand, it takes the current directory.
	values   string // the options that take text
	reads    string // the options that take a file to read
	writes   string // the options that take a file to write
	risky    string // the options and words that discard work, skip hooks or run a program
	edits    string // the switches with which it rewrites its operands
	pattern  string // Unless one of these options gives it, the first operand is a pattern or a program.
	oneDash  bool   // Its long options have one dash.
	special  func(*reader, *call, *parsed)
}

const (
	grepValues   = "-e --regexp -A -B -C -m --max-count --context --after-context --before-context"
	commitValues = "-m --message -C -c --author --date --fixup --squash --trailer --cleanup"
)

// table holds all that is known of commands other than wrappers. A command that
// is not in it may still be listed in a warrant, and its arguments are then free.
func table() []row {
	return []row{
		{names: "echo,printf,true,false,test,[,sleep,seq,tr,basename,dirname,which,type,command,uname,whoami,id,wait,expr,yes,df,ps"},
		{names: "nproc", special: counts},
		{names: "pwd", special: printsDir},
		{names: "date", values: "-d --date", reads: "-f --file -r --reference", risky: "-s --set"},
		{names: "mktemp", writes: "-p --tmpdir", special: makesTemporary},

		{names: "ls", operands: looks, here: true, values: "-I --ignore -w", special: listsDir},
		{names: "stat,realpath,readlink", operands: looks, values: "-c --format --printf"},
		{names: "du", operands: looks, here: true, values: "-d --max-depth --exclude", reads: "--files0-from"},
		{names: "tree", operands: looks, here: true, values: "-L -I -P", writes: "-o", risky: "-R"},
		{names: "find", special: finds},

		{names: "cat,tac", operands: reads, special: passesLines},
		{names: "head,tail", operands: reads, values: "-n --lines -c --bytes", special: passesLines},
		{names: "nl,rev,paste,comm,cmp,od,hexdump,strings,column,fold,expand,md5sum,sha1sum,sha256sum,shasum,cksum", operands: reads},
		{names: "wc", operands: reads, reads: "--files0-from", special: counts},
		{names: "file", operands: reads, reads: "-f --files-from -m --magic-file", risky: "-C --compile"},
		{names: "base64", operands: reads, values: "-w", reads: "-i --input", writes: "-o --output"},
		{names: "cut", operands: reads, values: "-d -f -c -b"},
		{names: "diff", operands: reads, values: "-U -x --exclude -I --label", reads: "-X --exclude-from --from-file --to-file"},
		{
			names: "sort", operands: reads, values: "-k -t -S", reads: "--files0-from --random-source",
			writes: "-o --output -T --temporary-directory", risky: "--compress-program", special: passesLines,
		},
		{names: "uniq,xxd", operands: reads, values: "-f -s -w -l", special: writesSecond},
		{
			names: "grep,egrep,fgrep", operands: reads, pattern: "-e --regexp -f --file", reads: "-f --file --exclude-from",
			values: grepValues + " --include --exclude --exclude-dir -d", special: searches,
		},
		{
			names: "rg", operands: reads, pattern: "-e --regexp -f --file --files", reads: "-f --file --ignore-file", risky: "--pre --hostname-bin",
			values: grepValues + " -g --glob --iglob -t --type -T --type-not -r --replace -M -j --max-depth --color --sort", special: searches,
		},
		{names: "jq", operands: reads, pattern: "-f --from-file", values: "--arg --argjson --indent", reads: "-f --from-file -L", special: filters},
		{names: "awk,gawk,mawk", operands: reads, pattern: "-f", values: "-F -v", special: runsAwk},
		{
			names: "sed,gsed", operands: reads, pattern: "-e --expression -f --file", values: "-e --expression -l",
			risky: "-f --file", edits: "-i -I --in-place", special: runsSed,
		},
		{names: "perl", operands: builds, pattern: "-e -E", values: "-e -E", edits: "-i"},

		{names: "rm,rmdir,unlink,tee,shred", operands: writes},
		{names: "truncate", operands: writes, values: "-s --size", reads: "-r --reference"},
		{names: "chmod,chown,chgrp", operands: writes, reads: "--reference", risky: "-L -H", special: setsMode},
		{names: "mkdir", operands: creates, values: "-m --mode"},
		{names: "touch", operands: creates, values: "-d --date -t", reads: "-r --reference"},
		{names: "cp,install", operands: copies, values: "-t --target-directory -m", risky: "-b --backup -S --suffix --parents --strip-program"},
		{names: "mv,git mv", operands: moves, values: "-t --target-directory", risky: "-b --backup -S --suffix"},
		{names: "ln", operands: moves, values: "-t --target-directory", risky: "-b --backup -S --suffix", special: links},
		{names: "dd", special: copiesBlocks},
		{names: "curl", values: "-H -d -X", reads: "-T --upload-file", writes: "-o --output -D --dump-header -c --cookie-jar"},
		{names: "wget", writes: "-O --output-document -o --output-file -P --directory-prefix"},
		{names: "tar,unzip,zip,gzip,gunzip,patch,rsync", operands: builds},

		{
			names: "git status,git rev-list,git describe,git cat-file,git check-ignore,git ls-tree,git shortlog,git show-ref," +
				"git for-each-ref,git diff-tree,git worktree list,git stash list,git stash show,git version,git --version",
			operands: inspects, writes: "--output",
		},
		{
			names: "git diff,git log,git show", operands: inspects, values: "-S -G -L -n --grep --author --since --until",
			reads: "-O", writes: "--output", special: listsChanged,
		},
		{names: "git blame", operands: inspects, values: "-L", reads: "--contents -S --ignore-revs-file", writes: "--output"},
		{names: "git ls-files", operands: inspects, reads: "-X --exclude-from", special: listsChanged},
		{names: "git rev-parse,git merge-base", special: printsRevision},
		{
			names: "git grep", operands: reads, here: true, pattern: "-e -f", values: grepValues, reads: "-f",
			risky: "-O --open-files-in-pager", special: searches,
		},
		{names: "git reflog", writes: "--output", risky: "expire delete drop write"},
		{names: "git remote", risky: "add remove rm rename set-url set-head set-branches update prune show"},
		{names: "git config", reads: "-f --file", risky: "-e --edit", special: configures},
		{
			names: "git push", special: pushes,
			risky: "-f --force --force-with-lease -d --delete --mirror --prune --all --branches --tags --no-verify --receive-pack --exec --repo",
		},
		{names: "git add", reads: "--pathspec-from-file", risky: "-e --edit", special: stages},
		{names: "git commit", values: commitValues, reads: "-F --file -t --template", risky: "-n --no-verify", special: stages},
		{names: "git branch", risky: "-D -M -C -f --force", special: movesRefs},
		{names: "git tag", values: "-m --message", reads: "-F --file", risky: "-d --delete -f --force", special: movesRefs},
		{names: "git rm", operands: writes, risky: "-f --force", special: writesPathspecs},
		{names: "git restore", operands: writes, values: "-s --source", special: restores},
		{names: "git clean", operands: writes, here: true, values: "-e --exclude", special: cleans},
		{names: "git switch", values: "-c --create", risky: "-C --force-create -f --force --discard-changes --orphan", special: switches},
		{names: "git checkout", values: "-b", risky: "-B -f --force -p --patch --orphan --pathspec-from-file", special: checksOut},
		{names: "git reset", risky: "--hard --merge --keep", special: resets},
		{names: "git apply", operands: reads, risky: "--apply --no-check --build-fake-ancestor"},
		{names: "git merge,git rebase", values: "-m -X", risky: "-x --exec --no-verify", special: switches},
		{names: "git stash", values: "-m --message", risky: "drop clear store import branch", special: stashes},
		{names: "git tenon,git-tenon", operands: builds, writes: "--out", risky: "hooks init prune --push"},

		{
			names: "go", operands: builds, oneDash: true, values: "-run -bench -skip -tags -count -timeout",
			writes: "-o -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir -modfile -pkgdir",
			risky:  "-exec -toolexec -vettool -fixtool -overlay -C",
		},
		{names: "go run", operands: builds, oneDash: true, risky: "-exec -toolexec -overlay -C", special: runsPackage},
		{names: "go clean", oneDash: true, risky: "-modcache -i -C"},
		{names: "go env", oneDash: true, risky: "-w -u", special: printsModuleCache},
		{names: "go list", oneDash: true, values: "-f -tags", risky: "-toolexec -overlay -modfile -C", special: listsPackages},
		{names: "gofmt,goimports,gofumpt", operands: reads, oneDash: true, values: "-r -local", writes: "-cpuprofile", edits: "-w", special: formatsSources},
		{names: "golangci-lint,staticcheck", operands: builds},
		{names: "make", operands: builds, values: "-j", reads: "-f --file --makefile -C --directory", risky: "-E --eval -t --touch install uninstall deploy publish release", special: makes},
		{names: "npm,pnpm,yarn,bun", operands: builds, reads: "--prefix --cwd --dir -C", risky: "--script-shell --node-options --shell-mode --userconfig -g --global", special: runsScript},
		{names: "node", operands: builds, writes: "--test-reporter-destination", risky: "-e --eval -p --print", special: interprets},
		{names: "python,python3", operands: builds, special: interprets},
		{names: "json.tool", operands: reads, values: "--indent", special: writesSecond},
		{names: "venv", operands: writes, values: "--prompt"},
		{names: "vitest,jest,mocha,playwright", operands: builds, values: "-t -g --grep", writes: "--outputFile --coverageDirectory --output"},
		{names: "tsc", operands: builds, writes: "--outDir --outFile --declarationDir --tsBuildInfoFile"},
		{names: "eslint", operands: builds, writes: "-o --output-file --cache-location", edits: "--fix", special: formatsSources},
		{names: "prettier", operands: builds, edits: "-w --write", special: formatsSources},
		{
			names: "pytest", operands: builds, values: "-k -m -p -W -r",
			writes: "--junitxml --junit-xml --basetemp --log-file --debug", risky: "--pastebin",
		},
		{names: "tox", operands: builds, values: "-e", risky: "exec e --override"},
		{names: "unittest,ruff,mypy,flake8,pyright,coverage,rspec,rubocop", operands: builds, writes: "-o --out --output-file --junit-xml"},
		{names: "ruff check", operands: builds, here: true, values: "--select --ignore --config", writes: "-o --output-file", edits: "--fix --fix-only", special: formatsSources},
		{names: "ruff format,black,isort,rustfmt", operands: formats, here: true, values: "-l --line-length --config --edition"},
		{names: "cargo", operands: builds, writes: "--target-dir --artifact-dir", reads: "--manifest-path", risky: "--config"},
		{names: "mvn,mvnw", operands: builds, writes: "-l --log-file", risky: "deploy install exec:* release:* *:*:*"},
		{names: "gradle,gradlew", operands: builds, risky: "-I --init-script publish* --scan"},
		{names: "dotnet", operands: builds, writes: "-o --output --results-directory"},
	}
}

// launchers start a tool of the project, whose row then applies.
const launchers = "npx,bunx,pnpm exec,yarn exec,npm exec,python -m,python3 -m,uv run,poetry run,bundle exec"
